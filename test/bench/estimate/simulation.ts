import { WaitEstimator } from '../../../apps/server/src/admission/wait-estimator.ts';
import type { Scenario } from './scenarios.ts';
import { SeededRandom } from './seeded-random.ts';
import { type Person, SimulatedLine } from './simulated-line.ts';

const ASK_UNTIL_SECONDS = 3600;
const ASK_EVERY_SECONDS = 10;
const ASKED_AT_ONCE = 10;

interface Forecast {
  person: Person;
  at: number;
  estimate: number | null;
  /** Rank ÷ configured rate; for a desk, its true mean rate, which no estimator is told. */
  plain: number | null;
}

/** Relative errors, |estimate − real wait| ÷ real wait. A missing estimate counts as infinitely wrong. */
export interface Accuracy {
  median: number;
  p90: number;
  plainMedian: number;
  /** Of those who got out of the line, the share who had given up. */
  abandoned: number;
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? NaN;
}

function errorsOf(forecasts: Forecast[], kind: 'estimate' | 'plain'): number[] {
  return forecasts.flatMap(({ person: { outcome }, at, [kind]: seconds }) =>
    outcome?.admitted ? [Math.abs((seconds ?? Infinity) / (outcome.at - at) - 1)] : [],
  );
}

/** Asks the real estimator about random waiting people from the first second on, and runs until all are out. */
export function simulate(scenario: Scenario, seed: number): Accuracy {
  const random = new SeededRandom(seed);
  const line = new SimulatedLine(scenario, random);
  const estimator = new WaitEstimator();
  const forecasts: Forecast[] = [];
  const runUntil = (seconds: number): void => {
    while (line.now < seconds) {
      line.advance(0.02 + 0.98 * random.uniform());
      estimator.observe(line.sample, line.settings);
    }
  };

  for (let askAt = 0; askAt < ASK_UNTIL_SECONDS; askAt += ASK_EVERY_SECONDS) {
    runUntil(askAt);
    const { waiting, settings, now } = line;
    for (let asked = 0; asked < ASKED_AT_ONCE; asked++) {
      const rank = Math.ceil(random.uniform() * waiting.length);
      const person = waiting[rank - 1];
      if (!person) break;
      const gap = settings.ratePerMinute ? 60 / settings.ratePerMinute : scenario.meanDeskSeconds;
      const plain = gap ? rank * gap : null;
      forecasts.push({ person, at: now, plain, estimate: estimator.etaSeconds(settings, person.lane, rank) });
    }
  }
  while (forecasts.some(({ person }) => !person.outcome)) runUntil(line.now + 60);

  const errors = errorsOf(forecasts, 'estimate');
  const { called, setAside, gaveUp } = line.totals;
  return {
    median: quantile(errors, 0.5),
    p90: quantile(errors, 0.9),
    plainMedian: quantile(errorsOf(forecasts, 'plain'), 0.5),
    abandoned: (setAside + gaveUp) / (setAside + gaveUp + called),
  };
}
