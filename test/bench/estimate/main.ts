import { AUTOMATIC, DESK } from './scenarios.ts';
import { type Accuracy, quantile, simulate } from './simulation.ts';

const RUNS = 20;

function percent(share: number): string {
  return Number.isFinite(share) ? `${(share * 100).toFixed(1)}%` : 'none';
}

const firstSeed = Number(process.argv[2] ?? 1001);
if (!Number.isInteger(firstSeed)) throw new Error('The first seed must be a whole number.');

console.log(`Seeds ${String(firstSeed)} to ${String(firstSeed + RUNS - 1)}\n`);
console.log('| Scenario | Abandoned | Median error | Worst seed | 90th percentile | Rank ÷ rate |');
console.log('| --- | --- | --- | --- | --- | --- |');
for (const scenario of [...AUTOMATIC, DESK]) {
  const runs = Array.from({ length: RUNS }, (_, run) => simulate(scenario, firstSeed + run));
  const all = (figure: keyof Accuracy): number[] => runs.map((run) => run[figure]);
  const typical = (figure: keyof Accuracy): number => quantile(all(figure), 0.5);
  const worst = Math.max(...all('median'));
  const cells = [typical('abandoned'), typical('median'), worst, typical('p90'), typical('plainMedian')];
  console.log(`| ${[scenario.name, ...cells.map(percent)].join(' | ')} |`);
}
