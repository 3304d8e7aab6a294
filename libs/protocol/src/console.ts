import type { Queue } from './queue.ts';

export const SCOPES = ['read', 'join', 'serve'] as const;
export type Scope = (typeof SCOPES)[number];

/** A revocable credential for a kiosk, a desk, a backend or Prometheus. */
export interface ApiKey {
  id: string;
  name: string;
  /** Null is every queue, present and future. */
  queues: string[] | null;
  scopes: Scope[];
  createdAt: string;
}

/** Only the reply that makes a key has its token. */
export interface NewApiKey extends ApiKey {
  token: string;
}

/** Who is calling: the admin, who may do everything, or a key. */
export type Caller = { admin: true } | { admin: false; key: ApiKey };

export interface LogEntry {
  at: string;
  /** Null for the admin token. */
  key: Pick<ApiKey, 'id' | 'name'> | null;
  address: string;
  /** Such as `drain`, `update` or `create-key`. */
  action: string;
  queue: string | null;
  /** What was asked for, without user ids or images. */
  details: Record<string, unknown>;
}

export interface LogPage {
  entries: LogEntry[];
  nextCursor: string | null;
}

/** A queue with how it has moved in about the last minute. */
export interface QueueActivity extends Queue {
  joinsPerMinute: number;
  admissionsPerMinute: number;
  /** The estimate for the last in line; 0 when nobody waits, null when unknown. */
  newestWaitSeconds: number | null;
  opensInSeconds: number | null;
}

/** In seconds, within 10%. */
export interface Percentiles {
  p50: number;
  p90: number;
  p99: number;
}

/** What happened in a stretch of time. Percentiles are null where nobody was admitted, or gave up. */
export interface Flow {
  joined: number;
  admitted: number;
  gaveUp: number;
  waitSeconds: Percentiles | null;
  gaveUpAfterSeconds: Percentiles | null;
}

/** The step that ends at `at`, and the counts at its end. */
export interface HistoryPoint extends Flow {
  at: string;
  waiting: number;
  inside: number;
  away: number;
}

export const HISTORY_RANGES = ['hour', 'day'] as const;
export type HistoryRange = (typeof HISTORY_RANGES)[number];

export interface History {
  stepSeconds: number;
  /** Oldest first. The last step is still under way. */
  points: HistoryPoint[];
  total: Flow;
}

export interface BoardEntry {
  number: string;
  alias: string;
  desk?: string;
  calledAt?: string;
}

/** The public "now serving" board. It never holds a user id. */
export interface Board {
  title: string;
  message: string | null;
  color: string | null;
  waiting: number;
  /** Called today and still being served, the latest first. */
  called: BoardEntry[];
  next: BoardEntry[];
}
