import { SHALLOW } from '../line.ts';
import type { Results, Scenario } from '../scenario.ts';
import { format, percent, table, times } from './format.ts';
import { depthRatio, medianOf, valuesOf } from './medians.ts';

const TOP_FUNCTIONS = 30;
const FIGURES = ['perSecond', 'p99Ms', 'redisCpuUs', 'serverCpuUs'] as const;

export function detailsTable(scenarios: Scenario[], results: Results, depth: number): string {
  const rows = scenarios.flatMap(({ name, entries }) =>
    entries.flatMap(({ contender, size }) => {
      const rates = valuesOf(results, name, { contender, size });
      if (rates.length === 0) return [];
      const waiting = contender === 'bare node:http' ? NaN : size === 'deep' ? depth : SHALLOW;
      const medians = FIGURES.map((figure) => format(medianOf(results, name, { figure, contender, size })));
      const spread = `${format(Math.min(...rates))} to ${format(Math.max(...rates))}`;
      return [[name, contender, format(waiting), ...medians, spread]];
    }),
  );
  return table(
    ['Scenario', 'Server', 'Waiting', 'A second', 'p99, ms', 'Redis CPU, µs', 'Server CPU, µs', 'Rounds'],
    rows,
  );
}

export function featuresTable(scenarios: Scenario[], results: Results, depth: number): string {
  return table(
    [
      'A second',
      `${format(SHALLOW)} waiting`,
      `${format(depth)} waiting`,
      'Ratio',
      'Against the baseline',
      'Redis CPU each, µs',
    ],
    scenarios.map(({ name, title, baselineIn = name }) => [
      title,
      format(medianOf(results, name)),
      format(medianOf(results, name, { size: 'deep' })),
      percent(depthRatio(results, name)),
      times(medianOf(results, name) / medianOf(results, baselineIn, { contender: 'baseline' })),
      format(medianOf(results, name, { figure: 'redisCpuUs' })),
    ]),
  );
}

/** Leaves out the first `shown` rows. */
export function redisCallsTable({ longestCallMs, wholeLineSeconds }: Results, shown: number): string {
  return table(
    ['During', 'Longest Redis call, ms', 'Took, s'],
    [...longestCallMs]
      .slice(shown)
      .map(([during, ms]) => [
        during,
        ms > 0 ? format(ms, 1) : 'under 1',
        format(wholeLineSeconds.get(during) ?? NaN, 2),
      ]),
  );
}

export function selfTimeTable(selfTimes: [name: string, share: number][]): string {
  return table(
    ['Self time', 'Function'],
    selfTimes.slice(0, TOP_FUNCTIONS).map(([name, share]) => [format(share * 100, 1, '%'), name]),
  );
}
