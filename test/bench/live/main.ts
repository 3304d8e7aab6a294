// Measures live updates on real WebSockets, and checks every rank that they are pushed.
import { Command, InvalidArgumentError, Option } from 'commander';
import { startRedis } from '../../support/redis.ts';
import { inspectMachine, pin } from '../machine.ts';
import { measureMemory } from './memory.measure.ts';
import { measureMoving } from './moving.measure.ts';
import { measureRates } from './rates.measure.ts';
import { measureReach } from './reach.measure.ts';
import { rowsTable } from './row.ts';

/** `reach` is first because it uses every core, and the rest pin this process and its children to one. */
const MEASURES = { reach: measureReach, rates: measureRates, moving: measureMoving, memory: measureMemory };

function size(text: string): number {
  const count = Number(text.replaceAll(/[,_]/g, ''));
  if (Number.isInteger(count) && count >= 2000) return count;
  throw new InvalidArgumentError('It must be a whole number, 2,000 or more.');
}

const { only, ...sizes } = new Command('node test/bench/live/main.ts')
  .description('Measures sockets: connects, pushes, their delay, their cost to Redis, and memory.')
  .addOption(new Option('--only <measure...>', 'run only these measures').choices(Object.keys(MEASURES)))
  .option('--watchers <n>', "sockets, in place of each measure's own number", size)
  .option('--waiting <n>', 'the long line of the rates', size, 1_000_000)
  .parse()
  .opts<{ only?: string[]; watchers?: number; waiting: number }>();

const machine = inspectMachine();
for (const [name, measure] of Object.entries(MEASURES)) {
  if (only && !only.includes(name)) continue;
  if (measure !== measureReach) pin(process.pid, machine.loadCore);
  await using cleanup = new AsyncDisposableStack();
  const redis = cleanup.adopt(await startRedis(), (started) => started.stop());
  console.log(`\n${rowsTable(await measure({ ...machine, ...sizes, redisUrl: redis.url }))}`);
}
console.log(`
${machine.description}; Node.js ${process.versions.node}. Rates are medians of three after a warm-up.
The server on one core, Redis and the load on another; for the most watchers, all share all cores.`);
