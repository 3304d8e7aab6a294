import type { Machine } from '../machine.ts';

export interface Setup extends Machine {
  redisUrl: string;
  /** Replaces a measure's own number of sockets. */
  watchers?: number;
  /** The length of the long line. */
  waiting: number;
}

export interface Row {
  name: string;
  value: number;
  unit?: string;
  /** The goal is the stricter, which tells whether more or less is better. */
  bounds?: [must: number, goal: number];
}

export function figure(value: number): string {
  return value.toLocaleString(
    'en-US',
    value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

export function percentile(values: number[], share: number): number {
  return Number(values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]);
}

export function markdownRow({ name, value, unit = '', bounds }: Row): string {
  const measured = `| ${name} | ${figure(value)}${unit} |`;
  if (!bounds) return `${measured} | | |`;
  const [must, goal] = bounds;
  const meets = (bound: number): boolean => (goal > must ? value >= bound : value <= bound);
  const verdict = meets(goal) ? 'meets the goal' : meets(must) ? 'meets the must' : '**falls short**';
  const limits = bounds.map((bound) => `${goal > must ? '≥' : '≤'} ${figure(bound)}${unit}`);
  return `${measured} ${limits.join(' | ')} | ${verdict} |`;
}
