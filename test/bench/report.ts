import type { ContenderName, Figures, Scenario, Threshold } from './scenario.ts';

export interface Round {
  scenario: string;
  contender: ContenderName;
  figures: Figures;
}

const TOP_FUNCTIONS = 30;

const FIGURES: Record<keyof Figures, { title: string; digits: number; higherIsBetter?: true }> = {
  perSecond: { title: 'Requests a second', digits: 0, higherIsBetter: true },
  p99Ms: { title: 'p99, ms', digits: 1 },
  redisCpuUs: { title: 'Redis CPU a request, µs', digits: 1 },
  serverCpuUs: { title: 'Server CPU a request, µs', digits: 1 },
};
const FIGURE_NAMES = Object.keys(FIGURES) as (keyof Figures)[];

function table(head: string[], rows: string[][]): string {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column]?.length ?? 0)));
  return [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
    .join('\n');
}

function format(value: number, digits: number): string {
  return value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (Number(sorted[Math.floor(middle)]) + Number(sorted[Math.ceil(middle)])) / 2;
}

function valuesOf(
  rounds: Round[],
  scenario: string,
  contender: ContenderName,
  figure: keyof Figures,
): number[] {
  return rounds
    .filter((round) => round.scenario === scenario && round.contender === contender)
    .map(({ figures }) => figures[figure]);
}

export function figuresTable(scenarios: Scenario[], rounds: Round[]): string {
  const rows = scenarios.flatMap(({ name, entries }) =>
    entries.map(({ contender }) => {
      const rates = valuesOf(rounds, name, contender, 'perSecond');
      const medians = FIGURE_NAMES.map((figure) =>
        format(median(valuesOf(rounds, name, contender, figure)), FIGURES[figure].digits),
      );
      return [
        name,
        contender,
        ...medians,
        `${format(Math.min(...rates), 0)} to ${format(Math.max(...rates), 0)}`,
      ];
    }),
  );
  const titles = FIGURE_NAMES.map((figure) => FIGURES[figure].title);
  return table(['Scenario', 'Server', ...titles, 'Slowest to fastest round'], rows);
}

function thresholdRow(scenario: string, threshold: Threshold, rounds: Round[]): string[] {
  const { figure, against, from, must, goal } = threshold;
  const { title, higherIsBetter } = FIGURES[figure];
  const others = valuesOf(rounds, from ?? scenario, against, figure);
  const ratio = median(valuesOf(rounds, scenario, 'Fairline', figure)) / median(others);
  const meets = (bound: number): boolean => (higherIsBetter ? ratio >= bound : ratio <= bound);
  const verdict = meets(goal) ? 'meets the goal' : meets(must) ? 'meets the must' : '**falls short**';
  return [
    scenario,
    title.replace(/, .*/, ''),
    from ? `${against} in ${from}` : against,
    ...[must, goal].map((bound) => `${higherIsBetter ? '≥' : '≤'} ${format(bound, 2)}x`),
    ...(others.length > 0 ? [`${format(ratio, 2)}x`, verdict] : ['', `needs ${from ?? against} in the run`]),
  ];
}

export function thresholdsTable(scenarios: Scenario[], rounds: Round[]): string {
  return table(
    ['Scenario', 'Measure', 'Against', 'Must', 'Goal', 'Fairline', 'Result'],
    scenarios.flatMap(({ name, thresholds }) => thresholds.map((each) => thresholdRow(name, each, rounds))),
  );
}

export function selfTimeTable(selfTimes: [name: string, share: number][]): string {
  return table(
    ['Self time', 'Function'],
    selfTimes.slice(0, TOP_FUNCTIONS).map(([name, share]) => [`${format(share * 100, 1)}%`, name]),
  );
}
