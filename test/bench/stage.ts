import { Redis } from 'ioredis';
import { startRedis } from '../support/redis.ts';
import { until } from '../support/wait.ts';
import { startBaseline } from './contenders/baseline.contender.ts';
import { startCompiled } from './contenders/compiled.process.ts';
import type { Launch, Room, Server } from './contenders/contender.ts';
import { startFairline } from './contenders/fairline.contender.ts';
import { openLines, SHALLOW } from './line.ts';
import { field, pin } from './machine.ts';
import { PROFILER_ENV } from './profile/profiler.ts';
import type { Part, Results, Size } from './scenario.ts';
import type { Lines } from './workloads/workload.ts';

// Logging shorter calls would add to the Redis CPU that is being measured.
const SLOWLOG = ['--slowlog-log-slower-than', '1000', '--slowlog-max-len', '1000000'];
// A rewrite of the file would fall inside some rounds and not others.
const FSYNC = ['--appendonly', 'yes', '--appendfsync', 'always', '--auto-aof-rewrite-percentage', '0'];

export interface RunOptions {
  seconds: number;
  rounds: number;
  /** How many wait at the deep size. */
  depth: number;
  profile?: true;
  serverCore: number;
}

/** A contender with a Redis of its own. */
export interface Site<Target extends Server = Server> {
  server: Target;
  redis: Redis;
}

type Keeper = 'Fairline' | 'baseline';

/** The processes and lines that the scenarios of one part share. Each is made when it is first needed. */
export class Stage implements AsyncDisposable {
  readonly options: RunOptions;
  readonly results: Results;
  /** Redis's growth for each ticket of Fairline's deep lines, once they are filled. */
  deepTicketBytes = NaN;
  private readonly part: Part;
  private readonly cleanup = new AsyncDisposableStack();
  private readonly rooms: Partial<Record<Keeper, Site<Room>>> = {};
  private readonly filled = new Map<string, Lines>();
  private bareSite: Site | undefined;

  constructor(part: Part, options: RunOptions, results: Results) {
    this.part = part;
    this.options = options;
    this.results = results;
  }

  async room(keeper: Keeper): Promise<Site<Room>> {
    return (this.rooms[keeper] ??= await this.start(keeper === 'Fairline' ? startFairline : startBaseline));
  }

  async bare(): Promise<Site> {
    return (this.bareSite ??= await this.start((launch) => startCompiled('bare', launch)));
  }

  /** The part's queues, with as many waiting in all as the size says. */
  async lines(keeper: Keeper, size: Size): Promise<Lines> {
    const key = `${keeper} ${size}`;
    const known = this.filled.get(key);
    if (known) return known;
    const { server } = await this.room(keeper);
    const { queues } = this.part;
    const waiting = size === 'deep' ? this.options.depth : SHALLOW;
    const fill = async (): Promise<void> => {
      this.filled.set(key, (await openLines(server, queues, Math.ceil(waiting / queues))) as Lines);
    };
    if (size === 'deep') this.deepTicketBytes = (await this.growthBytes('filling', fill)) / waiting;
    else await fill();
    return this.lines(keeper, size);
  }

  /** By how much `work` grows Fairline's Redis. */
  async growthBytes(during: string, work: () => Promise<void>): Promise<number> {
    const { redis } = await this.room('Fairline');
    const usedBytes = async (): Promise<number> => {
      // The slow log takes memory too.
      await this.noteLongestCall(during);
      await until(async () => Number(field(await redis.info('memory'), 'lazyfree_pending_objects')) === 0);
      return Number(field(await redis.info('memory'), 'used_memory'));
    };
    const before = await usedBytes();
    await work();
    return (await usedBytes()) - before;
  }

  /** Records the longest call that Fairline has made since this was last called. */
  async noteLongestCall(during: string): Promise<void> {
    const { redis } = await this.room('Fairline');
    const entries = (await redis.slowlog('GET', -1)) as [
      id: number,
      at: number,
      us: number,
      args: string[],
    ][];
    await redis.slowlog('RESET');
    const longestUs = entries
      .filter(([, , , [command]]) => command?.toLowerCase() !== 'slowlog')
      .reduce((most, [, , us]) => Math.max(most, us), 0);
    const { longestCallMs } = this.results;
    longestCallMs.set(during, Math.max(longestCallMs.get(during) ?? 0, longestUs / 1000));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.cleanup.disposeAsync();
  }

  private async start<Target extends Server>(
    start: (launch: Launch) => Promise<Target>,
  ): Promise<Site<Target>> {
    const { cleanup, options, part } = this;
    const args = [...SLOWLOG, ...(part.fsync ? FSYNC : [])];
    const { url: redisUrl } = cleanup.adopt(await startRedis({ args }), (started) => started.stop());
    const redis = cleanup.adopt(new Redis(redisUrl), (client) => client.disconnect());
    const env = { NODE_ENV: 'production', ...(options.profile && PROFILER_ENV) };
    const server = cleanup.adopt(await start({ redisUrl, env }), (started) => started.stop());
    pin(server.pid, options.serverCore);
    return { server, redis };
  }
}
