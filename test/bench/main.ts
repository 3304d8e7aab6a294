import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { program } from '../support/programs.ts';
import { CONNECTIONS } from './load/wrk.load.ts';
import { inspectMachine, type Machine, pin, requireDisk } from './machine.ts';
import { runPart } from './part.ts';
import { chart } from './report/chart.ts';
import { readPage, writePage } from './report/page.ts';
import { detailsTable, featuresTable, redisCallsTable } from './report/tables.ts';
import { verdictsTable } from './report/verdicts.ts';
import type { Results } from './scenario.ts';
import { PARTS } from './scenarios.ts';
import type { RunOptions } from './stage.ts';

type Flags = Omit<RunOptions, 'serverCore'> & { only?: string[]; write?: true };

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}

function parseFlags(): Flags {
  const names = [...PARTS.flatMap(({ scenarios }) => scenarios.map(({ name }) => name)), 'million', 'live'];
  return new Command('npm run bench --')
    .description('Measures Fairline beside a plain Nest and Redis baseline and bare node:http.')
    .addOption(new Option('--only <scenario...>', 'run only these scenarios').choices(names))
    .option('--seconds <n>', 'measured seconds in a round', wholeNumber, 2)
    .option('--rounds <n>', 'rounds for each server; the median is reported', wholeNumber, 3)
    .option(
      '--depth <n>',
      'how many wait in the deep line, beside 1,000 in the shallow one',
      wholeNumber,
      1_000_000,
    )
    .option('--profile', 'instead of comparing, take a CPU profile of Fairline in each scenario')
    .addOption(
      new Option('--write', 'put the tables and the chart in docs/performance.md').conflicts('profile'),
    )
    .parse()
    .opts<Flags>();
}

async function describeRun({ description }: Machine, { rounds, seconds }: Flags): Promise<string> {
  const { path, env } = await program('redis-server');
  const redis = execFileSync(path, ['--version'], { env, encoding: 'utf8' });
  return `${description}; Node.js ${process.versions.node}; ${redis.replace(/ server v=(\S+).*/is, ' $1')}.
The server on one core, Redis and \`wrk\` with up to ${CONNECTIONS} connections on another.
Medians of ${rounds} rounds of about ${seconds} s, after a warm-up.`;
}

const flags = parseFlags();
const machine = inspectMachine();
const isChosen = (name: string): boolean => flags.only?.includes(name) ?? true;
const parts = PARTS.map((part) => ({
  ...part,
  scenarios: part.scenarios.filter(({ name }) => isChosen(name)),
  million: part.million && isChosen('million'),
})).filter(({ scenarios, million }) => scenarios.length > 0 || million);
if (parts.some(({ fsync }) => fsync)) requireDisk();
// A page with no place for the tables is better found now than after the run.
if (flags.write) readPage();

// Redis, wrk and the checks inherit this core. Each server is moved to the other.
pin(process.pid, machine.loadCore);
const results: Results = { rounds: [], longestCallMs: new Map(), wholeLineSeconds: new Map() };
for (const part of parts) {
  const known = results.longestCallMs.size;
  try {
    await runPart(part, { ...flags, serverCore: machine.serverCore }, results);
  } catch (error) {
    console.error(`"${part.title}" failed:`, error);
    process.exitCode = 1;
  }
  const tables = [
    detailsTable(part.scenarios, results, flags.depth),
    redisCallsTable(results, known),
    verdictsTable(part.scenarios, part.million ? results : { rounds: results.rounds }, flags.depth),
  ];
  if (!flags.profile) console.log(`\n${part.title}\n\n${tables.filter(Boolean).join('\n\n')}\n`);
}

if (parts.length > 0 && !flags.profile) {
  const scenarios = parts.flatMap((part) => part.scenarios);
  const summary = [
    featuresTable(scenarios, results, flags.depth),
    verdictsTable(scenarios, results, flags.depth),
    await describeRun(machine, flags),
  ]
    .filter(Boolean)
    .join('\n\n');
  console.log(`Summary\n\n${summary}\n`);
  if (flags.write && !process.exitCode) await writePage(summary, chart(scenarios, results));
}

if (isChosen('live') && (flags.only ?? !flags.profile)) {
  pin(process.pid, machine.allCores);
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, 'live/main.ts')], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
