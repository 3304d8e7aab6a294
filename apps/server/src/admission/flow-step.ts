import type { FlowSample } from '#protocol';

/** Samples come at least every 5 s, so a gap this long is an outage, which says nothing about the line. */
const OUTAGE_SECONDS = 12;

/** What happened between two samples. */
export interface FlowStep {
  seconds: number;
  /** Waiting and admitted at its start. */
  waiting: number;
  inside: number;
  called: number;
  /** Set aside, less those put back. */
  skipped: number;
  gaveUp: number;
  visitsEnded: number;
}

export function totalWaiting({ waiting }: FlowSample): number {
  return Object.values(waiting).reduce((sum, count) => sum + count, 0);
}

/** A lane may be named like a member of `Object.prototype`. */
export function enteredIn({ entered }: FlowSample, lane: string): number {
  return Object.hasOwn(entered, lane) ? (entered[lane] ?? 0) : 0;
}

/** Null across an outage, or a failover that took the clock or the totals back. */
export function stepBetween(from: FlowSample, to: FlowSample): FlowStep | null {
  const seconds = (to.atMs - from.atMs) / 1000;
  const called = to.called - from.called;
  const setAside = to.setAside - from.setAside;
  const returned = to.returned - from.returned;
  const gaveUp = to.gaveUp - from.gaveUp;
  if (seconds > OUTAGE_SECONDS || Math.min(seconds, called, setAside, returned, gaveUp) < 0) return null;
  return {
    seconds,
    waiting: totalWaiting(from),
    inside: from.inside,
    called,
    skipped: setAside - returned,
    gaveUp,
    visitsEnded: Math.max(0, called + from.inside - to.inside),
  };
}
