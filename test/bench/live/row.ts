import type { Machine } from '../machine.ts';
import { format, table } from '../report/format.ts';
import { row } from '../report/verdicts.ts';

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
    const show = (figure: number): string => format(figure, figure < 10 ? 2 : undefined, unit);
    return bounds
      ? row({ title: name, value, must: bounds[0], goal: bounds[1], show })
      : [name, '', '', show(value), ''];
  });
  return table(['Measure', 'Must', 'Goal', 'Fairline', 'Result'], cells);
}
