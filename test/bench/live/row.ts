import type { Machine } from '../machine.ts';
import { format, table } from '../report/format.ts';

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

export function percentile(values: number[], share: number): number {
  return Number(values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]);
}

export function rowsTable(rows: Row[]): string {
  const cells = rows.map(({ name, value, unit, bounds }) => {
    const measured = [name, format(value, value < 10 ? 2 : undefined, unit)];
    if (!bounds) return [...measured, '', '', ''];
    const [must, goal] = bounds;
    const meets = (bound: number): boolean => (goal > must ? value >= bound : value <= bound);
    const verdict = meets(goal) ? 'meets the goal' : meets(must) ? 'meets the must' : '**falls short**';
    return [
      ...measured,
      ...bounds.map((bound) => `${goal > must ? '≥' : '≤'} ${format(bound, 0, unit)}`),
      verdict,
    ];
  });
  return table(['Measure', 'Fairline', 'Must', 'Goal', 'Result'], cells);
}
