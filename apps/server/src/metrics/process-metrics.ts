import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { AggregatorRegistry, Counter, Registry } from 'prom-client';
import { interval, Subscription } from 'rxjs';
import { QueueStore } from '#queue';
import { SERVER_CONFIG, type ServerConfig } from '../config/server-config.ts';
import { LiveGateway } from '../live/live.gateway.ts';
import { expose, type MetricFamily } from './metric-family.ts';
import { PlainHistogram } from './plain-histogram.ts';
import { DELAY_LIMITS_SECONDS, problemCounts, requestSeconds } from './request-meters.ts';

const BATCH_LIMITS = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512];
const LAG_SAMPLE_MS = 100;

/** What this process alone knows. Every value adds up across processes, as `AggregatorRegistry` merges them. */
@Injectable()
export class ProcessMetrics implements OnModuleDestroy {
  readonly registry = new Registry();
  private readonly running = new Subscription();

  constructor(
    store: QueueStore,
    live: LiveGateway,
    @Inject(SERVER_CONFIG) private readonly config: ServerConfig,
  ) {
    config.workerMetrics?.offer(() => this.registry.getMetricsAsJSON());
    this.measureRequests();
    this.measureRedis(store);
    this.measureLoad();
    this.exposeValue(
      { name: 'fairline_sockets', type: 'gauge', help: 'Open sockets that watch a ticket.' },
      () => live.socketCount,
    );
  }

  async ofAllWorkers(): Promise<Registry> {
    const { workerMetrics } = this.config;
    return workerMetrics ? AggregatorRegistry.aggregate([await workerMetrics.total()]) : this.registry;
  }

  onModuleDestroy(): void {
    this.running.unsubscribe();
  }

  private measureRequests(): void {
    const help = "From a request's arrival at its route to its reply.";
    this.exposeHistograms('fairline_request_duration_seconds', help, 'route', requestSeconds);
    expose(
      this.registry,
      { name: 'fairline_request_errors_total', type: 'counter', help: 'Error replies, by code.' },
      () => Object.entries(problemCounts).map(([code, value]) => ({ labels: { code }, value })),
    );
  }

  private measureRedis({ visitors, failures$ }: QueueStore): void {
    const sizes = {
      join: new PlainHistogram(BATCH_LIMITS),
      read: new PlainHistogram(BATCH_LIMITS),
      act: new PlainHistogram(BATCH_LIMITS),
    };
    this.exposeHistograms('fairline_batch_size', "Visitors' requests in one call to Redis.", 'kind', sizes);
    this.running.add(visitors.batches$.subscribe(({ kind, size }) => sizes[kind].observe(size)));

    const errors = new Counter({
      name: 'fairline_redis_errors_total',
      help: 'Failed calls to Redis, by reason.',
      labelNames: ['reason'],
      registers: [this.registry],
    });
    // Prometheus misses the increase with which a series first appears.
    for (const reason of ['UNREACHABLE', 'OOM', 'ERR']) errors.inc({ reason }, 0);
    this.running.add(failures$.subscribe((reason) => errors.inc({ reason })));
  }

  private measureLoad(): void {
    const lag = new PlainHistogram(DELAY_LIMITS_SECONDS);
    const name = 'fairline_event_loop_lag_seconds';
    const help = 'How late a timer fires, sampled ten times a second.';
    expose(this.registry, { name, type: 'histogram', help }, () => lag.samples(name));
    let lastMs = performance.now();
    this.running.add(
      interval(LAG_SAMPLE_MS).subscribe(() => {
        const nowMs = performance.now();
        lag.observe(Math.max(0, nowMs - lastMs - LAG_SAMPLE_MS) / 1000);
        lastMs = nowMs;
      }),
    );
    this.exposeValue(
      { name: 'fairline_process_cpu_seconds_total', type: 'counter', help: 'User and system CPU time.' },
      () => {
        const { user, system } = process.cpuUsage();
        return (user + system) / 1e6;
      },
    );
    this.exposeValue(
      { name: 'fairline_process_resident_memory_bytes', type: 'gauge', help: 'Resident memory.' },
      () => process.memoryUsage.rss(),
    );
  }

  private exposeValue(family: MetricFamily, read: () => number): void {
    expose(this.registry, family, () => [{ labels: {}, value: read() }]);
  }

  private exposeHistograms(
    name: string,
    help: string,
    label: string,
    byLabel: Record<string, PlainHistogram>,
  ): void {
    expose(this.registry, { name, type: 'histogram', help }, () =>
      Object.entries(byLabel).flatMap(([value, histogram]) => histogram.samples(name, { [label]: value })),
    );
  }
}
