import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { program } from '../support/programs.ts';
import { CONNECTIONS } from './load/wrk.load.ts';
import { inspectMachine, type Machine, pin, requireDisk } from './machine.ts';
import { createProfiler } from './profile/profiler.ts';
import { figuresTable, type Round, selfTimeTable, thresholdsTable } from './report.ts';
import { runRound } from './round.ts';
import type { Scenario } from './scenario.ts';
import { SCENARIOS } from './scenarios.ts';

interface Flags {
  only?: string[];
  seconds: number;
  rounds: number;
  profile?: true;
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}

function parseFlags(): Flags {
  const names = SCENARIOS.map(({ name }) => name);
  return new Command('npm run bench --')
    .description('Measures Fairline beside a plain Nest and Redis baseline and bare node:http.')
    .addOption(new Option('--only <scenario...>', 'run only these scenarios').choices(names))
    .option('--seconds <n>', 'measured seconds in a round', wholeNumber, 5)
    .option('--rounds <n>', 'rounds for each server; the median is reported', wholeNumber, 3)
    .option('--profile', 'instead of comparing, take a CPU profile of Fairline in each scenario')
    .parse()
    .opts<Flags>();
}

async function compare(scenarios: Scenario[], flags: Flags, machine: Machine): Promise<void> {
  const { seconds } = flags;
  const { description, serverCore } = machine;
  const rounds: Round[] = [];
  for (const scenario of scenarios) {
    for (let round = 1; round <= flags.rounds; round++) {
      // Turning the order round cancels a steady drift in the machine's speed.
      for (const entry of round % 2 === 1 ? scenario.entries : scenario.entries.toReversed()) {
        process.stderr.write(`${scenario.name}, round ${round} of ${flags.rounds}, ${entry.contender}: `);
        const figures = await runRound(scenario, entry, { seconds, serverCore });
        process.stderr.write(`${Math.round(figures.perSecond)} a second\n`);
        rounds.push({ scenario: scenario.name, contender: entry.contender, figures });
      }
    }
  }
  const { path, env } = await program('redis-server');
  const redis = execFileSync(path, ['--version'], { env, encoding: 'utf8' });
  console.log(`
${figuresTable(scenarios, rounds)}

${thresholdsTable(scenarios, rounds)}

${description}; Node.js ${process.versions.node}; ${redis.replace(/ server v=(\S+).*/is, ' $1')}.
The server on one core, Redis and \`wrk -t1 -c${CONNECTIONS}\` on another.
Medians of ${flags.rounds} × ${seconds} s, each after a warm-up.`);
}

async function profile(scenarios: Scenario[], { seconds }: Flags, { serverCore }: Machine): Promise<void> {
  for (const scenario of scenarios) {
    for (const entry of scenario.entries.filter(({ contender }) => contender === 'Fairline')) {
      const file = `${scenario.name}.cpuprofile`;
      const profiler = createProfiler(resolve(file));
      const { perSecond } = await runRound(scenario, entry, { seconds, serverCore, profiler });
      console.log(`\n${scenario.name}: ${Math.round(perSecond)} a second while profiled, saved as ${file}\n`);
      console.log(selfTimeTable(profiler.selfTimes()));
    }
  }
}

const flags = parseFlags();
const machine = inspectMachine();
const chosen = SCENARIOS.filter(({ name }) => flags.only?.includes(name) ?? true);
if (chosen.some(({ fsync }) => fsync)) requireDisk();
// Redis, wrk and the checks inherit this core. Each server is moved to the other.
pin(process.pid, machine.loadCore);
await (flags.profile ? profile : compare)(chosen, flags, machine);
