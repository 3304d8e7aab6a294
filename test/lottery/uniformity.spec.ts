import { hash } from 'node:crypto';
import { lotteryScore } from '../../libs/queue/src/lottery/draw.ts';
import { oneTo } from '../integration/sequences.ts';

const seedOf = (index: number) => hash('sha256', `seed ${index}`);
// Counting nonces are the hardest case: the server's are random.
const scoreOf = (seed: string, index: number) => Number(lotteryScore(seed, String(index).padStart(8, '0')));

/** Pearson's statistic against equal chances. Every outcome must occur. */
function chiSquare(samples: (number | string)[], outcomes: number): number {
  const groups = [...Map.groupBy(samples, (sample) => sample).values()];
  expect(groups).toHaveLength(outcomes);
  const expected = samples.length / outcomes;
  return groups.reduce((sum, { length }) => sum + (length - expected) ** 2 / expected, 0);
}

// Each bound is the 99.9th percentile of the chi-square distribution for one less than the number of outcomes.
test("one opening's scores are spread evenly over the 2^48 values below zero", () => {
  const seed = seedOf(0);
  const scores = oneTo(50_000).map((index) => scoreOf(seed, index));
  expect(scores.filter((score) => score >= 0 || score < -(2 ** 48))).toEqual([]);
  const percentiles = scores.map((score) => Math.floor((score / 2 ** 48) * 100));
  const lastDigits = scores.map((score) => Math.abs(score) % 100);
  expect(chiSquare(percentiles, 100)).toBeLessThan(148.2);
  expect(chiSquare(lastDigits, 100)).toBeLessThan(148.2);
});

test('over many openings, every order of the same four tickets is as likely', () => {
  const orders = oneTo(12_000).map((opening) => {
    const tickets = oneTo(4).map((index) => ({ index, score: scoreOf(seedOf(opening), index) }));
    return tickets
      .sort((a, b) => a.score - b.score)
      .map(({ index }) => index)
      .join();
  });
  expect(chiSquare(orders, 24)).toBeLessThan(49.7);
});
