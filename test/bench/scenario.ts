import type { Stage } from './stage.ts';

export type ContenderName = 'Fairline' | 'baseline' | 'bare node:http';
export type Size = 'shallow' | 'deep';

/** What one round measures. Rates and CPU are for a ticket where a request carries many. */
export interface Figures {
  perSecond: number;
  p99Ms: number;
  redisCpuUs: number;
  serverCpuUs: number;
}

/** A contender together with its load. */
export interface Entry {
  contender: ContenderName;
  size: Size;
  /** Runs one round, and saves a CPU profile of it if given a file. */
  run(stage: Stage, seconds: number, profileFile?: string): Promise<Figures>;
}

/** Bounds on Fairline's figure divided by another's, both with 1,000 waiting: floors for a rate, ceilings for a cost. */
export interface Threshold {
  title: string;
  figure: 'perSecond' | 'redisCpuUs';
  against: ContenderName;
  must: number;
  goal: number;
}

export interface Scenario {
  name: string;
  title: string;
  entries: Entry[];
  thresholds?: Threshold[];
  /** The scenario whose baseline is shown beside this one, if it has none. */
  baselineIn?: string;
  /** Makes its rounds this many times as long. */
  stretch?: number;
}

/** Scenarios that share their processes and lines. */
export interface Part {
  title: string;
  queues: number;
  /** Redis writes an append-only file and syncs it before each reply. Otherwise it keeps nothing on disk. */
  fsync?: boolean;
  scenarios: Scenario[];
  /** It ends with the `million` scenario. */
  million?: boolean;
}

export interface Results {
  rounds: { scenario: string; contender: ContenderName; size: Size; figures: Figures }[];
  /** By what was being done. */
  longestCallMs: Map<string, number>;
  wholeLineSeconds: Map<string, number>;
  ticketBytes?: { anonymous: number; named: number };
}
