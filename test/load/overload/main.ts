import { inspectMachine } from '../../bench/machine.ts';
import type { Tally } from './crowd.ts';
import { flood, type FloodPlan, type FloodResult, MEMORY_BOUND_MB, served } from './flood.ts';

const RECOVERY_SECONDS = 5;
const COMMON = { cpuShare: 0.2, seconds: 30, calmSeconds: 6 };
const PLANS: Record<string, FloodPlan> = {
  connections: { ...COMMON, connections: 4000, pipelines: false },
  pipelined: { ...COMMON, connections: 200, pipelines: true },
};

function quantile(times: number[], share: number): number {
  return Math.round(times.toSorted((a, b) => a - b)[Math.floor(times.length * share)] ?? NaN);
}

function describe(tally: Tally, seconds: number): string {
  const rate = (count: number): number => Math.round(count / seconds);
  const replies = Object.entries(tally.replyMs).map(
    ([status, times]) =>
      `${status}: ${rate(times.length)}/s, median ${quantile(times, 0.5)} ms, p99 ${quantile(times, 0.99)} ms`,
  );
  return [`offered ${rate(tally.offered)}/s, sent ${rate(tally.sent)}/s`, ...replies].join('; ');
}

function servedShare(tally: Tally): number {
  return served(tally).length / tally.offered;
}

/** From which second after the flood every join is served, at most twice as slowly as before it. */
function recoverySeconds({ before, after }: FloodResult): number {
  const isNormal = (tally: Tally): boolean =>
    servedShare(tally) === 1 &&
    [0.5, 0.99].every((share) => quantile(served(tally), share) <= 2 * quantile(served(before), share));
  return 1 + after.findLastIndex((tally) => !isNormal(tally));
}

function checksOf(result: FloodResult): Record<string, boolean> {
  const { newcomers, holders, exempt } = result;
  return {
    'no crash': result.exitCode === 0,
    [`memory under ${MEMORY_BOUND_MB} MB`]: result.peakMemoryMb < MEMORY_BOUND_MB,
    'newcomers get only 201 or 503': Object.keys(newcomers.replyMs).every((status) => /201|503/.test(status)),
    'no acknowledged ticket is missing': result.surplus >= 0,
    'at least 90% of holders are served': servedShare(holders) >= 0.9,
    'the gate, readiness and the admin are always served': servedShare(exempt) === 1,
    [`normal latency within ${RECOVERY_SECONDS} s`]: recoverySeconds(result) <= RECOVERY_SECONDS,
  };
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PLANS);
console.log(`${inspectMachine().description}; Node.js ${process.versions.node}`);
for (const name of chosen) {
  const plan = PLANS[name];
  if (!plan) throw new Error(`"${name}" is not one of: ${Object.keys(PLANS).join(', ')}`);
  const result = await flood(plan);
  console.log(`\n${name}: capacity ${Math.round(result.capacity)} joins/s`);
  console.log(`  before     ${describe(result.before, plan.calmSeconds / 2)}`);
  for (const who of ['newcomers', 'holders', 'exempt'] as const)
    console.log(`  ${who.padEnd(10)} ${describe(result[who], plan.seconds)}`);
  result.after.forEach((tally, second) => console.log(`  after ${second} s  ${describe(tally, 1)}`));
  console.log(
    `  holders served ${(100 * servedShare(result.holders)).toFixed(1)}%; peak memory ${Math.round(result.peakMemoryMb)} MB; normal after ${recoverySeconds(result)} s`,
  );
  for (const [check, holds] of Object.entries(checksOf(result))) {
    console.log(`  ${holds ? 'ok    ' : 'FAILED'} ${check}`);
    if (!holds) process.exitCode = 1;
  }
}
