import { QueueApi } from './api.ts';
import { FlakyProxy } from './flaky-proxy.ts';
import { type PrivateRedis, startRedis } from './redis.ts';
import { startReplica, type Replica } from './replica.ts';

export interface Stage {
  queue: QueueApi;
  /** Serves the replica under a path, as a shop's proxy would. */
  proxy: FlakyProxy;
  /** The waiting page's address, on the replica or below `base`. */
  page: (query?: Record<string, string>, base?: string) => string;
}

/** Gives the calling spec a replica, and each of its tests a new queue and proxy. A spec that lists queues needs `ownRedis`. */
export function useStage({ ownRedis = false } = {}): Stage {
  const stage = {} as Stage;
  stage.page = (query, base = stage.queue.url) =>
    `${base}/q/${stage.queue.name}${query ? `?${new URLSearchParams(query).toString()}` : ''}`;
  let replica: Replica;
  let redis: PrivateRedis | undefined;
  beforeAll(async () => {
    redis = ownRedis ? await startRedis() : undefined;
    replica = await startReplica({ redisUrl: redis?.url });
  });
  beforeEach(async () => {
    stage.queue = new QueueApi(replica.url);
    stage.proxy = await new FlakyProxy(replica.url, '/_fairline').start();
    await stage.queue.create({ title: 'Sale' });
  });
  afterEach(async () => {
    await stage.proxy.stop();
    await stage.queue.admin('DELETE', '?force=true');
  });
  afterAll(async () => {
    await replica.stop();
    await redis?.stop();
  });
  return stage;
}
