import { QueueApi } from '../support/api.ts';
import type { RedisTopology } from '../support/redis-topologies.ts';
import { type Replica, type ReplicaOptions, startReplica } from '../support/replica.ts';
import { until } from '../support/wait.ts';
import { Audience } from './audience.ts';
import { type Balancer, startBalancer } from './balancer.ts';
import { type Exchange, succeeded } from './history.ts';
import { CAPACITY, MixedLoad, QUEUES } from './mixed-load.ts';
import { Recorder } from './recorder.ts';

const REPLICAS = 3;
const LINE_AT_START = 400;
/** Nothing ends or steps aside by itself, so the history explains every change. */
const TIMELESS = { awaySeconds: null, claimSeconds: null, joinsPerMinutePerIp: null };

/** Replicas behind a balancer, and the people who use them. */
export class Scene<Redis extends RedisTopology = RedisTopology> {
  readonly redis: Redis;
  readonly replicas: Replica[];
  readonly recorder: Recorder;
  readonly audience: Audience;
  readonly load: MixedLoad;
  readonly queues: QueueApi[];
  private readonly retired: Replica[] = [];
  private readonly balancer: Balancer;
  private readonly options: ReplicaOptions;

  private constructor(
    redis: Redis,
    options: ReplicaOptions,
    replicas: Replica[],
    balancer: Balancer,
    seed: number,
  ) {
    [this.redis, this.options, this.replicas, this.balancer] = [redis, options, replicas, balancer];
    this.recorder = new Recorder(balancer.url);
    this.audience = new Audience(balancer.url, this.recorder.history);
    this.load = new MixedLoad(this.recorder, this.audience, seed);
    this.queues = QUEUES.map((name) => new QueueApi(balancer.url, name));
  }

  static async open<Redis extends RedisTopology>(
    redis: Redis,
    build: ReplicaOptions,
    seed: number,
  ): Promise<Scene<Redis>> {
    const options = { ...build, redisUrl: '', env: { ...redis.env, ...build.env } };
    const replicas = await Promise.all(Array.from({ length: REPLICAS }, () => startReplica(options)));
    return new Scene(redis, options, replicas, await startBalancer(replicas.map(({ port }) => port)), seed);
  }

  /** Makes the queues, with watchers spread along their lines. */
  async populate(watchers: number): Promise<void> {
    const each = watchers / this.queues.length;
    const spacing = Math.ceil(LINE_AT_START / each);
    for (const queue of this.queues) {
      await queue.create({ ...TIMELESS, capacity: queue.name === 'sale' ? CAPACITY : null });
      for (let added = 0; added < each * spacing; added += 100) {
        const tickets = await this.load.bulkJoin(queue.name, 100);
        for (const ticket of tickets.filter((_, i) => i % spacing === 0)) this.audience.watch(ticket);
        if (spacing === 1) await this.audience.connected();
      }
    }
    await this.audience.connected();
  }

  /** Starts another process in the place of one that has ended. */
  async replace(replica: Replica): Promise<void> {
    this.retired.push(replica);
    this.replicas[this.replicas.indexOf(replica)] = await startReplica({
      ...this.options,
      port: replica.port,
    });
  }

  /** Waits for `count` more requests that fit. */
  async see(count: number, fits: (exchange: Exchange) => boolean = succeeded): Promise<void> {
    const fromMs = performance.now();
    await until(() => this.recorder.since(fromMs).filter(fits).length >= count);
  }

  /** The lines in which a replica reported a fault of its own. */
  loggedErrors(): string[] {
    return [...this.retired, ...this.replicas].flatMap(
      ({ output }) => output().match(/^.*"level":"(error|fatal)".*$/gm) ?? [],
    );
  }

  async close(): Promise<void> {
    this.recorder.close();
    await this.load.stop().catch(() => undefined);
    this.audience.stop();
    await this.balancer.stop();
    await Promise.all([...this.retired, ...this.replicas].map(({ kill, stop }) => kill().then(stop)));
  }
}
