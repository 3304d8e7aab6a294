import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { startRedis } from '../support/redis.ts';
import { type LoadTotals, replay } from './load/wrk.load.ts';
import { pin, processCpuUs, redisCpuUs } from './machine.ts';
import type { Profiler } from './profile/profiler.ts';
import type { Entry, Figures, Scenario } from './scenario.ts';
import type { Workload } from './workloads/workload.ts';

const MAX_WARM_UP_SECONDS = 3;
const SAMPLE_PAUSE_MS = 100;

// A rewrite of the file would fall inside some rounds and not others.
const FSYNC = ['--appendonly', 'yes', '--appendfsync', 'always', '--auto-aof-rewrite-percentage', '0'];

export interface RoundOptions {
  seconds: number;
  serverCore: number;
  profiler?: Profiler;
}

async function loadAndSample(url: string, workload: Workload, seconds: number): Promise<LoadTotals> {
  const load = replay(url, workload.requests, seconds);
  const ended = Promise.allSettled([load]);
  try {
    do await workload.sample();
    while (!(await Promise.race([ended, sleep(SAMPLE_PAUSE_MS)])));
  } finally {
    await ended;
  }
  return load;
}

/** Measures one contender once, in a new process on a new Redis, so that no round inherits anything. */
export async function runRound(scenario: Scenario, entry: Entry, options: RoundOptions): Promise<Figures> {
  const { seconds, serverCore, profiler } = options;
  await using cleanup = new AsyncDisposableStack();

  const args = scenario.fsync ? FSYNC : [];
  const { url: redisUrl } = cleanup.adopt(await startRedis({ args }), (started) => started.stop());
  const redis = cleanup.adopt(new Redis(redisUrl), (client) => client.disconnect());
  const env = { NODE_ENV: 'production', ...profiler?.env };
  const server = cleanup.adopt(await entry.start({ redisUrl, env }), (started) => started.stop());
  pin(server.pid, serverCore);

  // The warm-up has a queue of its own: a faster contender would otherwise start behind a longer line.
  await loadAndSample(server.url, await server.prepare('warm-up'), Math.min(seconds, MAX_WARM_UP_SECONDS));
  const workload = await server.prepare('measured');

  await profiler?.start(server.pid);
  const redisBeforeUs = await redisCpuUs(redis);
  const serverBeforeUs = processCpuUs(server.pid);
  const { answered, durationUs, p99Us } = await loadAndSample(server.url, workload, seconds);
  const figures = {
    perSecond: (answered / durationUs) * 1e6,
    p99Ms: p99Us / 1000,
    serverCpuUs: (processCpuUs(server.pid) - serverBeforeUs) / answered,
    redisCpuUs: ((await redisCpuUs(redis)) - redisBeforeUs) / answered,
  };
  await profiler?.stop(server.pid);

  await workload.verify?.(answered);
  return figures;
}
