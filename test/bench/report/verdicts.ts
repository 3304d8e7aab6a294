import { SHALLOW } from '../line.ts';
import type { Results, Scenario } from '../scenario.ts';
import { format, percent, table, times } from './format.ts';
import { depthRatio, medianOf, type Rounds } from './medians.ts';

const DEPTH_RATIO = { must: 0.8, goal: 0.95, show: percent };

/** A goal above the must makes both floors, and one below it makes both ceilings. */
interface Measure {
  title: string;
  value: number;
  must: number;
  goal: number;
  show: (value: number) => string;
  /** Where the value was found. */
  where?: string;
}

/** The title, the must, the goal, the value and the verdict. */
export function row({ title, value, must, goal, show, where }: Measure): string[] {
  const meets = (bound: number): boolean => (goal > must ? value >= bound : value <= bound);
  return [
    title,
    ...[must, goal].map((bound) => `${goal > must ? '≥' : '≤'} ${show(bound)}`),
    show(value) + (where ? ` (${where})` : ''),
    meets(goal) ? 'meets the goal' : meets(must) ? 'meets the must' : '**falls short**',
  ];
}

function comparisons({ name, thresholds = [] }: Scenario, results: Rounds): Measure[] {
  return thresholds.map(({ title, figure, against, must, goal }) => ({
    title: `${title}, against ${against === 'baseline' ? 'the baseline' : 'bare `node:http`'}`,
    value: medianOf(results, name, { figure }) / medianOf(results, name, { figure, contender: against }),
    must,
    goal,
    show: times,
  }));
}

/** The worst rate, and any other that falls short. */
function depthRatios(scenarios: Scenario[], results: Rounds, depth: number): Measure[] {
  const title = `Any rate at ${format(depth)} waiting, against ${format(SHALLOW)}`;
  return scenarios
    .map(({ name }) => ({ title, value: depthRatio(results, name), where: name, ...DEPTH_RATIO }))
    .filter(({ value }) => !Number.isNaN(value))
    .sort((a, b) => a.value - b.value)
    .filter(({ value, must }, index) => index === 0 || value < must);
}

/** Nothing unless `million` ran, since the longest call has to cover a full drain and a delete. */
function redisLimits({
  ticketBytes,
  longestCallMs = new Map<string, number>(),
}: Partial<Results>): Measure[] {
  if (!ticketBytes) return [];
  const [where, value] = [...longestCallMs].reduce((most, each) => (each[1] > most[1] ? each : most));
  const title = 'Redis memory a waiting ticket';
  const show = (bytes: number): string => format(bytes, 0, ' B');
  return [
    { title: `${title}, anonymous`, value: ticketBytes.anonymous, must: 350, goal: 200, show },
    { title: `${title}, with a UUID user id`, value: ticketBytes.named, must: 450, goal: 300, show },
    { title: 'Longest Redis call', value, where, must: 50, goal: 10, show: (ms) => format(ms, 1, ' ms') },
  ];
}

export function verdictsTable(
  scenarios: Scenario[],
  results: Rounds & Partial<Results>,
  depth: number,
): string {
  const measures = [
    ...scenarios.flatMap((scenario) => comparisons(scenario, results)),
    ...depthRatios(scenarios, results, depth),
    ...redisLimits(results),
  ];
  return table(
    ['Measure', 'Must', 'Goal', 'Fairline', 'Result'],
    measures.filter(({ value }) => !Number.isNaN(value)).map(row),
  );
}
