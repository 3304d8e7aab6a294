import { ABANDONMENT, AUTOMATIC, DESK } from './scenarios.ts';
import { simulate } from './simulation.ts';

const SEED = 7;

test.each(AUTOMATIC)('the median error is at most 15%: $name', (scenario) => {
  expect(simulate(scenario, SEED).median).toBeLessThanOrEqual(0.15);
});

test.each(ABANDONMENT)('the error is at most half that of rank ÷ rate: $name', (scenario) => {
  const { median, plainMedian, abandoned } = simulate(scenario, SEED);
  expect(abandoned).toBeCloseTo(0.3, 1);
  expect(median).toBeLessThanOrEqual(plainMedian / 2);
});

test("at a desk the error is within half again of what the desk's own unevenness causes", () => {
  const { median, plainMedian } = simulate(DESK, SEED);
  expect(median).toBeLessThanOrEqual(plainMedian * 1.5);
});
