import { startBaseline } from './contenders/baseline.contender.ts';
import { startCompiled } from './contenders/compiled.process.ts';
import type { Launch, Server } from './contenders/contender.ts';
import { startFairline } from './contenders/fairline.contender.ts';
import type { Prepare, Workload } from './workloads/workload.ts';

export type ContenderName = 'Fairline' | 'baseline' | 'bare node:http';

/** What one round measures. */
export interface Figures {
  perSecond: number;
  p99Ms: number;
  redisCpuUs: number;
  serverCpuUs: number;
}

/** A contender together with its workload. */
export interface Entry {
  contender: ContenderName;
  start(launch: Launch): Promise<Server & { prepare(queue: string): Promise<Workload> }>;
}

/** Bounds on Fairline's figure divided by another's: floors for a rate, ceilings for a cost. */
export interface Threshold {
  figure: keyof Figures;
  against: ContenderName;
  /** The scenario that gives the other figure, if not this one. */
  from?: string;
  must: number;
  goal: number;
}

export interface Scenario {
  name: string;
  /** Redis writes an append-only file and syncs it before each reply. Otherwise it keeps nothing on disk. */
  fsync?: boolean;
  entries: Entry[];
  thresholds: Threshold[];
}

function entryFor<Target extends Server>(
  contender: ContenderName,
  start: (launch: Launch) => Promise<Target>,
): (prepare: Prepare<Target>) => Entry {
  return (prepare) => ({
    contender,
    async start(launch) {
      const server = await start(launch);
      return { ...server, prepare: (queue) => prepare(server, queue) };
    },
  });
}

export const fairline = entryFor('Fairline', startFairline);
export const baseline = entryFor('baseline', startBaseline);
export const bare = entryFor('bare node:http', (launch) => startCompiled('bare', launch));
