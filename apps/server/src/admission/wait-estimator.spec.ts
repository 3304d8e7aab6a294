import { defaultSettings, type FlowSample, type QueueSettings } from '#protocol';
import { WaitEstimator } from './wait-estimator.ts';

type Totals = Partial<Record<'called' | 'setAside' | 'gaveUp' | 'members', number>>;

function line(settings: Partial<QueueSettings>, start: Partial<FlowSample> = {}) {
  const estimator = new WaitEstimator();
  const totals = { called: 0, setAside: 0, gaveUp: 0, returned: 0, entered: {} };
  const state = {
    settings: { ...defaultSettings('sale'), lanes: ['members', 'general'], ...settings },
    sample: { atMs: 0, beforeOpening: false, waiting: { general: 1000 }, inside: 0, ...totals, ...start },
    /** Feeds `count` samples, `everyMs` apart, each with these additions. */
    run(count: number, { called = 0, setAside = 0, gaveUp = 0, members = 0 }: Totals = {}, everyMs = 1000) {
      for (let i = 0; i < count; i++) {
        const before: FlowSample = state.sample;
        state.sample = {
          ...before,
          atMs: before.atMs + everyMs,
          called: before.called + called,
          setAside: before.setAside + setAside,
          gaveUp: before.gaveUp + gaveUp,
          entered: { members: (before.entered.members ?? 0) + members },
        };
        estimator.observe(state.sample, state.settings);
      }
    },
    set(change: Partial<QueueSettings>, sample: Partial<FlowSample> = {}) {
      state.settings = { ...state.settings, ...change };
      state.sample = { ...state.sample, ...sample };
    },
    eta: (rank: number, lane = 'general'): number | null => estimator.etaSeconds(state.settings, lane, rank),
  };
  return state;
}

function near(actual: number | null, expected: number) {
  expect(Math.abs((actual ?? Infinity) / expected - 1)).toBeLessThan(0.06);
}

test.each<[Partial<QueueSettings>, number | null]>([
  [{ ratePerMinute: 120 }, 50],
  [{ capacity: 50, visitSeconds: 60 }, 120],
  [{ capacity: 50, visitSeconds: 60, ratePerMinute: 10 }, 600],
  [{ ratePerMinute: 600_000 }, 1],
  [{ capacity: 50, visitSeconds: null }, null],
  [{ capacity: 1, visitSeconds: 86_400, maxVisitSeconds: 86_400 }, null],
  [{ ratePerMinute: 120, status: 'paused' }, null],
  [{ ratePerMinute: 120, status: 'closed' }, null],
  [{}, null],
])('before any sample, %j gives rank 100 the estimate %p', (settings, expected) => {
  expect(line(settings).eta(100)).toBe(expected);
});

test('time before the opening, idle or paused does not dilute the pace', () => {
  const queue = line({ ratePerMinute: 60 }, { beforeOpening: true });
  queue.run(600);
  expect(queue.eta(100)).toBeNull();
  queue.set({}, { beforeOpening: false, waiting: {} });
  queue.run(600);
  queue.set({ status: 'paused' }, { waiting: { general: 1000 } });
  queue.run(600);
  queue.set({ status: 'open' });
  queue.run(2, { called: 1 });
  expect(queue.eta(100)).toBe(100);
});

test('an outage and totals that step back leave the estimate alone', () => {
  const queue = line({ ratePerMinute: 60 });
  queue.run(100, { called: 1 });
  queue.run(1, {}, 600_000);
  queue.run(1, { called: -50 });
  queue.run(1, { called: 1 }, -5000);
  expect(queue.eta(100)).toBe(100);
});

test('set-asides shorten the wait, and a new rate applies at once', () => {
  const queue = line({ ratePerMinute: 600 });
  queue.run(300, { called: 10, setAside: 10 });
  near(queue.eta(1000), 50);
  queue.set({ ratePerMinute: 60 });
  near(queue.eta(1000), 500);
});

test('giving up helps the back of the line more than the front', () => {
  const queue = line({ ratePerMinute: 60 });
  queue.run(300, { called: 1, gaveUp: 1 });
  expect(queue.eta(10)).toBe(10);
  near(queue.eta(1000), 1000 * Math.LN2);
});

test('a higher lane slows only those below it, and a starved lane has no estimate', () => {
  const queue = line({ ratePerMinute: 120 });
  queue.run(300, { called: 2, members: 1 });
  expect(queue.eta(100, 'members')).toBe(50);
  expect(queue.eta(100)).toBeGreaterThan(90);
  queue.run(300, { called: 2, members: 3 });
  expect(queue.eta(100)).toBeNull();
});

test.each<Totals>([{ setAside: 100_000 }, { members: 1000 }, { called: 1000 }, { gaveUp: 500 }])(
  'a single burst of %j is not taken for a trend',
  (burst) => {
    const queue = line({ ratePerMinute: 60 });
    queue.run(300, { called: 1 });
    queue.run(1, { called: 1, ...burst });
    expect(queue.eta(100)).toBeGreaterThan(80);
    expect(queue.eta(100)).toBeLessThan(110);
  },
);

test.each([20, 200])('visits of %i s outweigh the setting, and a new capacity applies at once', (seconds) => {
  const queue = line({ capacity: 200, visitSeconds: 60 }, { inside: 200 });
  queue.run(1500, { called: 200 / seconds });
  near(queue.eta(400), 2 * seconds);
  queue.set({ capacity: 400 });
  near(queue.eta(400), seconds);
});

test('a room that has just filled is not mistaken for a slow one', () => {
  const queue = line({ capacity: 100 }, { inside: 100 });
  queue.run(590);
  expect(queue.eta(100)).toBe(600);
});

test('a room whose endless visits stop ending has no estimate', () => {
  const queue = line({ capacity: 10, visitSeconds: null }, { inside: 10 });
  queue.run(100, { called: 1 });
  near(queue.eta(100), 100);
  queue.run(130);
  expect(queue.eta(100)).toBeNull();
});

test('a desk has a steady estimate once it has moved twice, none on a break, and the same after it', () => {
  const queue = line({});
  const serve = () => {
    queue.run(1, { called: 1 }, 5000);
    queue.run(5, {}, 5000);
  };
  queue.run(500, {}, 5000);
  serve();
  expect(queue.eta(10)).toBeNull();
  serve();
  expect(queue.eta(10)).toBe(300);
  queue.run(700, {}, 5000);
  expect(queue.eta(10)).toBeNull();
  serve();
  expect(queue.eta(10)).toBe(300);
});

test('a desk that needs ten minutes a visitor is slow, not stalled', () => {
  const queue = line({});
  for (let served = 0; served < 3; served++) {
    queue.run(1, { called: 1 }, 5000);
    queue.run(119, {}, 5000);
  }
  expect(queue.eta(3)).toBe(1800);
});
