import type { Flow, Percentiles } from '#protocol';
import { EPOCH_MS } from '../tickets/ticket-id.ts';

/** How long people waited over a queue's life. Bucket b counts the waits up to `bucketLimitMs(b)`. */
export interface WaitHistogram {
  buckets: Map<number, number>;
  sumMs: number;
}

/** A queue's counts and totals at one time, as lua/lib/snapshot.lua stores them. */
export interface Snapshot {
  atMs: number;
  waiting: number;
  inside: number;
  away: number;
  joined: number;
  admitted: number;
  gaveUp: number;
  waits: Record<'called' | 'gaveUp', WaitHistogram>;
}

export function bucketLimitMs(bucket: number): number {
  return 2 ** (bucket / 4);
}

export function decodeSnapshot([time, totals, fields]: [number, string, string]): Snapshot {
  const [waiting = 0, inside = 0, away = 0, joined = 0, admitted = 0, gaveUp = 0] = totals
    .split(',')
    .map(Number);
  const empty = (): WaitHistogram => ({ buckets: new Map(), sumMs: 0 });
  const waits = { called: empty(), gaveUp: empty() };
  for (const [, kind, bucket, count] of fields.matchAll(/(called|gaveUp)(sum|\d+),(\d+)/g)) {
    const histogram = waits[kind as keyof typeof waits];
    if (bucket === 'sum') histogram.sumMs = Number(count);
    else histogram.buckets.set(Number(bucket), Number(count));
  }
  return { atMs: EPOCH_MS + time, waiting, inside, away, joined, admitted, gaveUp, waits };
}

/** What every queue starts from. */
export const NOTHING_YET = decodeSnapshot([-Infinity, '', '']);

function percentilesBetween(from: WaitHistogram, to: WaitHistogram): Percentiles | null {
  const counts = [...to.buckets]
    .map(([bucket, count]) => ({ bucket, count: count - (from.buckets.get(bucket) ?? 0) }))
    .sort((a, b) => a.bucket - b.bucket);
  const total = counts.reduce((sum, { count }) => sum + count, 0);
  if (total <= 0) return null;
  const at = (share: number): number => {
    let seen = 0;
    const { bucket = 0 } = counts.find(({ count }) => (seen += count) >= share * total) ?? {};
    return Number((bucketLimitMs(bucket - 0.5) / 1000).toPrecision(3));
  };
  return { p50: at(0.5), p90: at(0.9), p99: at(0.99) };
}

export function flowBetween(from: Snapshot, to: Snapshot): Flow {
  return {
    joined: to.joined - from.joined,
    admitted: to.admitted - from.admitted,
    gaveUp: to.gaveUp - from.gaveUp,
    waitSeconds: percentilesBetween(from.waits.called, to.waits.called),
    gaveUpAfterSeconds: percentilesBetween(from.waits.gaveUp, to.waits.gaveUp),
  };
}
