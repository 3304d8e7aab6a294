import { LoadGauge, SAMPLE_MS } from './load-gauge.ts';

function after(...runs: [samples: number, lagMs: number][]) {
  const gauge = new LoadGauge();
  let nowMs = 0;
  gauge.sample(nowMs);
  for (const [samples, lagMs] of runs)
    for (let i = 0; i < samples; i++) gauge.sample((nowMs += SAMPLE_MS + lagMs));
  return gauge.holders.sheds ? 'holders' : gauge.calm ? 'nobody' : 'newcomers';
}

test('steady full load, one long pause or a few slow turns shed nobody', () => {
  expect(after([1000, 90])).toBe('nobody');
  expect(after([1, 30_000])).toBe('nobody');
  expect(after([3, 600], [12, 0], [3, 600])).toBe('nobody');
});

test('lasting lag sheds newcomers, and holders only if it is worse and outlasts that', () => {
  expect(after([100, 400])).toBe('newcomers');
  expect(after([4, 600])).toBe('newcomers');
  expect(after([3, 600], [1, 0], [2, 600])).toBe('newcomers');
  expect(after([8, 600])).toBe('holders');
});

test('shedding ends a second after the lag', () => {
  expect(after([8, 600], [19, 0])).toBe('holders');
  expect(after([8, 600], [20, 0])).toBe('nobody');
  expect(after([5, 200], [1, 0], [1, 2000])).toBe('newcomers');
});

test('a crowded turn sheds newcomers without waiting for a sample, but only a long one', () => {
  const gauge = new LoadGauge();
  gauge.sample(0);
  gauge.checkTurn(400);
  expect(gauge.calm).toBe(true);
  gauge.checkTurn(600);
  expect([gauge.calm, gauge.newcomers.sheds, gauge.holders.sheds]).toEqual([false, true, false]);
});
