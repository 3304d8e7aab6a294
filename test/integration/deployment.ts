import type { QueueSettings } from '#protocol';
import { QueueApi } from '../support/api.ts';
import { testRedis } from '../support/redis.ts';
import { startReplica, type Replica } from '../support/replica.ts';
import { watch, type Watcher } from '../support/watcher.ts';
import { at } from './sequences.ts';

type Env = Record<string, string>;

export interface Deployment {
  redisUrl(): string;
  /** The replica that was started with the environment at this index. */
  replica(index: number): Replica;
  /** A new queue, reached through the first replica and deleted after the test. */
  queue(settings?: Partial<QueueSettings>): Promise<QueueApi>;
  /** A name that no queue has yet. If the test creates it, it is deleted afterwards. */
  unusedQueue(): QueueApi;
  /** A watcher on the queue's replica, closed after the test. */
  watch(queue: QueueApi, ticket: { token: string }): Promise<Watcher>;
}

/**
 * Runs one replica for each environment, on one Redis, for all the tests of a file. If the tests are
 * `concurrent`, their queues and watchers last until the end of the file.
 */
export function useDeployment(envs: Env[] = [{}], { concurrent = false } = {}): Deployment {
  let redis: Awaited<ReturnType<typeof testRedis>>;
  const replicas: Replica[] = [];
  const queues: QueueApi[] = [];
  const watchers: Watcher[] = [];

  beforeAll(async () => {
    redis = await testRedis();
    await Promise.all(
      envs.map(async (env, index) => {
        replicas[index] = await startReplica({ redisUrl: redis.url, env });
      }),
    );
  });

  (concurrent ? afterAll : afterEach)(async () => {
    for (const watcher of watchers.splice(0)) watcher.close();
    await Promise.all(queues.splice(0).map((queue) => queue.admin('DELETE', '?force=true')));
  });

  afterAll(async () => {
    await Promise.all(replicas.map((replica) => replica.stop()));
    await redis.stop();
  });

  const deployment: Deployment = {
    redisUrl: () => redis.url,
    replica: (index) => at(replicas, index),
    unusedQueue() {
      const queue = new QueueApi(at(replicas, 0).url);
      queues.push(queue);
      return queue;
    },
    async queue(settings) {
      const queue = deployment.unusedQueue();
      await queue.create(settings);
      return queue;
    },
    async watch(queue, { token }) {
      const watcher = await watch(queue, { queue: queue.name, token });
      watchers.push(watcher);
      return watcher;
    },
  };
  return deployment;
}
