import { setTimeout as sleep } from 'node:timers/promises';
import { runStatus } from './load/cli.load.ts';
import { type LoadTotals, replay } from './load/wrk.load.ts';
import { processCpuUs, redisCpuUs } from './machine.ts';
import { profiled } from './profile/profiler.ts';
import type { Entry, Figures, Size } from './scenario.ts';
import type { Site } from './stage.ts';
import { constantReplies } from './workloads/constant.workload.ts';
import type { Prepare, Workload } from './workloads/workload.ts';

const SAMPLE_PAUSE_MS = 100;
const SIZES: Size[] = ['shallow', 'deep'];

type Totals = Pick<LoadTotals, 'answered' | 'durationUs' | 'p99Us'>;

async function loadAndSample(url: string, workload: Workload, seconds: number): Promise<LoadTotals> {
  const load = replay(url, workload, seconds);
  const ended = Promise.allSettled([load]);
  // A sampled bulk join is 1,000 tickets of work that the rate does not count, so those are taken seldom.
  const pauseMs = Math.max(SAMPLE_PAUSE_MS, workload.ticketsPerRequest ?? 0);
  try {
    do await workload.sample();
    while (!(await Promise.race([ended, sleep(pauseMs)])));
  } finally {
    await ended;
  }
  return load;
}

async function measure(
  { server, redis }: Site,
  load: () => Promise<Totals>,
  each = 1,
): Promise<Figures & Totals> {
  const redisBeforeUs = await redisCpuUs(redis);
  const serverBeforeUs = processCpuUs(server.pid);
  const totals = await load();
  const done = totals.answered * each;
  return {
    ...totals,
    perSecond: (done / totals.durationUs) * 1e6,
    p99Ms: totals.p99Us / 1000,
    serverCpuUs: (processCpuUs(server.pid) - serverBeforeUs) / done,
    redisCpuUs: ((await redisCpuUs(redis)) - redisBeforeUs) / done,
  };
}

async function runRound(
  site: Site,
  workload: Workload,
  seconds: number,
  profileFile?: string,
): Promise<Figures> {
  const { url, pid } = site.server;
  const run = (): Promise<Figures & Totals> =>
    measure(site, () => loadAndSample(url, workload, seconds), workload.ticketsPerRequest);
  const figures = await (profileFile ? profiled(pid, profileFile, run) : run());
  await workload.finish?.(figures.answered);
  return figures;
}

function entryOf(contender: 'Fairline' | 'baseline', size: Size, prepare: Prepare): Entry {
  return {
    contender,
    size,
    async run(stage, seconds, profileFile) {
      const workload = await prepare(await stage.lines(contender, size), seconds);
      return runRound(await stage.room(contender), workload, seconds, profileFile);
    },
  };
}

export function fairline(prepare: Prepare, sizes = SIZES): Entry[] {
  return sizes.map((size) => entryOf('Fairline', size, prepare));
}

export function baseline(prepare: Prepare): Entry {
  return entryOf('baseline', 'shallow', prepare);
}

export function bare(method: string): Entry {
  return {
    contender: 'bare node:http',
    size: 'shallow',
    async run(stage, seconds) {
      const site = await stage.bare();
      return runRound(site, constantReplies(site.server.url, method), seconds);
    },
  };
}

/** One command after another. The profile is the command's, and the p99 its slowest run. */
export const commandStarts: Entry[] = SIZES.map((size) => ({
  contender: 'Fairline',
  size,
  async run(stage, seconds, profileFile) {
    const [line] = await stage.lines('Fairline', size);
    const nodeFlags = profileFile ? ['--cpu-prof', `--cpu-prof-name=${profileFile}`] : [];
    return measure(await stage.room('Fairline'), async () => {
      const totals = { answered: 0, durationUs: 0, p99Us: 0 };
      while (totals.durationUs < seconds * 1e6) {
        const startedAtMs = performance.now();
        await runStatus(line, nodeFlags);
        const tookUs = (performance.now() - startedAtMs) * 1000;
        totals.answered++;
        totals.durationUs += tookUs;
        totals.p99Us = Math.max(totals.p99Us, tookUs);
      }
      return totals;
    });
  },
}));
