import type { QueueSettings } from '#protocol';
import { oneTo } from '../integration/sequences.ts';
import { useStores } from '../support/store.ts';

const { open, create, setClock } = useStores();
const CROWD = 5000;

test.each<[string, Partial<QueueSettings>, 'expired' | 'away']>([
  ['visits end', { visitSeconds: 5 }, 'expired'],
  ['claims lapse', { claimSeconds: 5 }, 'away'],
  ['people turn out to be absent', { awaySeconds: 4, status: 'paused' }, 'away'],
])(
  'when thousands of %s in one millisecond, each step moves a bounded number',
  async (_event, settings, state) => {
    const store = await open();
    const startedAt = Date.now();
    await setClock(startedAt);
    const queue = await create(store, { capacity: CROWD, ...settings });
    for (let joined = 0; joined < CROWD; joined += 1000) {
      await store.admin.join(
        queue,
        oneTo(1000).map(() => ({})),
      );
    }
    for (const second of oneTo(5)) {
      await store.queues.upkeep(queue);
      await setClock(startedAt + second * 1000);
    }
    await store.queues.update(queue, { status: 'open' });

    const moved = async () => (await store.queues.status(queue)).counts[state];
    expect(await moved()).toBe(0);
    for (let dueInMs = 0; dueInMs === 0;) {
      const before = await moved();
      ({ dueInMs } = await store.queues.upkeep(queue));
      expect((await moved()) - before).toBeLessThanOrEqual(1000);
    }
    expect(await moved()).toBe(CROWD);
  },
);
