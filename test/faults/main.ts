// Runs every scenario and broken build, or those whose names hold the given words, and prints the results.
import { parseArgs } from 'node:util';
import type { Violation } from './checker.ts';
import { mayRetry } from './history.ts';
import type { BrokenBuild, Scenario } from './scenario.ts';
import { BROKEN_BUILDS } from './scenarios/broken-builds.ts';
import * as cluster from './scenarios/cluster.scenarios.ts';
import * as processes from './scenarios/process.scenarios.ts';
import * as redis from './scenarios/redis.scenarios.ts';
import * as replication from './scenarios/replication.scenarios.ts';
import { type Outcome, runTrial } from './trial.ts';

const SCENARIOS = [processes, redis, replication, cluster].flatMap((group): Scenario[] =>
  Object.values(group),
);

const { values, positionals } = parseArgs({
  options: { seed: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const seed = Number(values.seed);
if (!Number.isInteger(seed)) throw new Error(`--seed must be a whole number, not "${values.seed}"`);
const isChosen = ({ name }: Scenario): boolean =>
  positionals.length === 0 || positionals.some((word) => name.toLowerCase().includes(word.toLowerCase()));
if (![...SCENARIOS, ...BROKEN_BUILDS].some(isChosen))
  throw new Error(`No scenario is named like "${positionals.join('", "')}"`);

const printRow = (cells: (string | number)[]): void =>
  console.log(`| ${cells.map((cell) => cell.toLocaleString('en')).join(' | ')} |`);
const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

function tally(violations: Violation[]): string {
  return (
    [...Map.groupBy(violations, ({ rule }) => rule)]
      .map(([rule, { length }]) => `${rule} ${length}`)
      .join(', ') || 'none'
  );
}

function fail(name: string, reasons: unknown[]): void {
  process.exitCode = 1;
  for (const reason of reasons.slice(0, 10)) console.error(`FAILED ${name}:`, reason);
}

async function printTable<T extends Scenario>(
  heads: string[],
  scenarios: T[],
  cellsOf: (outcome: Outcome, scenario: T) => (string | number)[],
): Promise<void> {
  if (!scenarios.some(isChosen)) return;
  console.log();
  printRow(heads);
  printRow(heads.map(() => '---'));
  for (const scenario of scenarios.filter(isChosen)) {
    await runTrial(scenario, seed).then(
      (outcome) => printRow([scenario.name, ...cellsOf(outcome, scenario)]),
      (error: unknown) => fail(scenario.name, [error]),
    );
  }
}

await printTable(
  [
    'Fault',
    'Proof',
    'Requests',
    'Refused or cut',
    'Tickets',
    'Watchers',
    'Sockets back',
    'Ranks exact',
    'Script p95',
    'Violations',
  ],
  SCENARIOS,
  ({ proof, history, tickets, watchers, reconnectedMs, exactMs, scriptP95Ms, violations }, { name }) => {
    if (violations.length > 0) fail(name, violations);
    const times = [seconds(reconnectedMs), seconds(exactMs), `${scriptP95Ms.toFixed(1)} ms`];
    return [
      proof,
      history.length,
      history.filter(mayRetry).length,
      tickets,
      watchers,
      ...times,
      tally(violations),
    ];
  },
);
await printTable<BrokenBuild>(
  ['Broken build', 'Must break', 'Violations found'],
  BROKEN_BUILDS,
  ({ violations }, { name, breaks }) => {
    if (!violations.some(({ rule }) => rule === breaks)) fail(name, [`The checker missed "${breaks}"`]);
    return [breaks, tally(violations)];
  },
);
console.log(`\nSeed ${seed}, ${seconds(performance.now())}: ${process.exitCode ? 'FAILED' : 'passed'}`);
