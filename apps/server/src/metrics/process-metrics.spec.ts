import { AggregatorRegistry } from 'prom-client';
import { Subject } from 'rxjs';
import type { QueueStore } from '#queue';
import type { ServerConfig } from '../config/server-config.ts';
import type { LiveGateway } from '../live/live.gateway.ts';
import { ProcessMetrics } from './process-metrics.ts';

function worker(socketCount: number, size: number) {
  const [batches$, failures$] = [new Subject(), new Subject()];
  const store = { visitors: { batches$ }, failures$ } as unknown as QueueStore;
  const metrics = new ProcessMetrics(store, { socketCount } as LiveGateway, {} as ServerConfig);
  batches$.next({ kind: 'join', size });
  failures$.next('OOM');
  metrics.onModuleDestroy();
  return metrics.registry.getMetricsAsJSON();
}

test("AggregatorRegistry adds up several processes' metrics", async () => {
  const merged = AggregatorRegistry.aggregate([await worker(2, 4), await worker(3, 600)]);
  expect((await merged.metrics()).split('\n')).toEqual(
    expect.arrayContaining([
      'fairline_sockets 5',
      'fairline_redis_errors_total{reason="OOM"} 2',
      'fairline_batch_size_bucket{kind="join",le="2"} 0',
      'fairline_batch_size_bucket{kind="join",le="4"} 1',
      'fairline_batch_size_bucket{kind="join",le="512"} 1',
      'fairline_batch_size_bucket{kind="join",le="+Inf"} 2',
      'fairline_batch_size_sum{kind="join"} 604',
      'fairline_batch_size_count{kind="join"} 2',
    ]),
  );
});
