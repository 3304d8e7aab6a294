import { at, oneTo } from '../integration/sequences.ts';
import { useStores } from '../support/store.ts';

const { open, create, setClock } = useStores();

/** The server's least rest between two steps of its upkeep. */
const GAP_MS = 25;

/** Three replicas that tend one queue by the settable clock. Each timer fires up to 60 ms late, some far later. */
async function startLine(ratePerMinute: number, people: number) {
  const stores = [await open(), await open(), await open()];
  const store = at(stores, 0);
  const queue = await create(store, {
    ratePerMinute,
    status: 'paused',
    visitSeconds: null,
    awaySeconds: null,
    claimSeconds: null,
  });
  for (let left = people; left > 0; left -= 1000) {
    await store.admin.join(
      queue,
      oneTo(Math.min(left, 1000)).map(() => ({})),
    );
  }
  let seed = ratePerMinute;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  let now = Date.now();
  await setClock(now);
  const timers = stores.map((replica) => ({ replica, firesAt: now }));

  return {
    setStatus: (status: 'open' | 'paused') => store.queues.update(queue, { status }),
    /** Lets time pass, and gives the number admitted meanwhile. */
    async run(ms: number, replicas = 3) {
      const called = async () => (await store.queues.status(queue)).counts.admitted;
      const [before, end] = [await called(), now + ms];
      for (;;) {
        const timer = at(
          timers.slice(0, replicas).sort((a, b) => a.firesAt - b.firesAt),
          0,
        );
        if (timer.firesAt > end) break;
        await setClock((now = Math.max(now, timer.firesAt)));
        const { dueInMs } = await timer.replica.queues.upkeep(queue);
        const lateMs = Math.round(random() * (random() < 0.02 ? 400 : 60));
        // A step that leaves work undone is followed at once, and takes time itself.
        timer.firesAt = now + (dueInMs === 0 ? 5 : Math.max(dueInMs, GAP_MS) + lateMs);
      }
      await setClock((now = end));
      return (await called()) - before;
    },
    /** As a change of settings does. */
    wake() {
      for (const timer of timers) timer.firesAt = now;
    },
  };
}

test.each([
  [6, 1000, 3],
  [45, 200, 1],
  [60, 200, 3],
  [60, 200, 1],
  [100, 120, 3],
  [1000, 20, 3],
  [60_000, 8, 3],
  [600_000, 4, 3],
])('%i a minute is kept within 2%% over %i s, with %i tending', async (rate, seconds, replicas) => {
  const expected = (rate * seconds) / 60;
  const line = await startLine(rate, Math.ceil(expected * 1.05 + rate / 30) + 5);
  await line.setStatus('open');
  // The first second's worth goes in at once, and is not part of the steady flow.
  await line.run(500, replicas);
  const admitted = await line.run(seconds * 1000, replicas);
  expect(Math.abs(admitted / expected - 1)).toBeLessThanOrEqual(0.02);
});

test.each([6, 60, 6000])(
  "at %i a minute, a long pause is followed by one second's worth and no flood",
  async (rate) => {
    const line = await startLine(rate, 1000);
    await line.setStatus('open');
    await line.run(1500);
    await line.setStatus('paused');
    expect(await line.run(60_000)).toBe(0);
    await line.setStatus('open');
    line.wake();
    expect(await line.run(0)).toBe(Math.max(1, rate / 60));
    expect(await line.run(900)).toBeLessThanOrEqual((rate / 60) * 0.9);
  },
);
