import type { QueueApi } from '../support/api.ts';
import { startReplica } from '../support/replica.ts';
import { useDeployment } from './deployment.ts';
import { eventually, shows } from './eventually.ts';
import { startRedisValve } from './redis-valve.ts';
import { at, idsOf } from './sequences.ts';

const deployment = useDeployment();
const SIZE = 5000;

describe.each([
  {
    name: 'a drain of all',
    state: 'admitted',
    reply: { admittedCount: SIZE },
    run: (queue: QueueApi) => queue.drainAll('k'),
  },
  {
    name: 'a clear',
    state: 'removed',
    reply: { removedCount: SIZE },
    run: (queue: QueueApi) => queue.clear({ key: 'k' }),
  },
])('$name', ({ state, reply, run }) => {
  test('goes in steps, spares later joiners, and is resumed by another replica after a crash', async () => {
    const queue = await deployment.queue();
    const tickets = await queue.fill(SIZE);
    const last = await deployment.watch(queue, at(tickets, -1));
    const waiting = async () => (await queue.describe()).counts.waiting;
    const valve = await startRedisValve(deployment.redisUrl());
    const doomed = await startReplica({ redisUrl: valve.url });
    try {
      const firstStep = valve.shutWhen(async () => (await waiting()) < SIZE);
      const interrupted = run(queue.via(doomed)).catch((error: unknown) => error);
      await firstStep;
      const later = await queue.fill(3);
      const laterWatcher = await deployment.watch(queue, at(later, -1));

      const afterFirstStep = await waiting();
      valve.open();
      await valve.shutWhen(async () => (await waiting()) < afterFirstStep);
      await doomed.kill();
      expect(await interrupted).toMatchObject({ code: 'ECONNRESET' });
      expect(await waiting()).toBeGreaterThan(later.length);

      expect(await run(queue)).toMatchObject(reply);
      expect(idsOf(await queue.list())).toEqual(idsOf(later));
      expect(await queue.describe()).toMatchObject({
        joined: SIZE + 3,
        counts: { [state]: SIZE, waiting: 3 },
      });
      await shows(last, state);
      await shows(laterWatcher, 'waiting', 3);
    } finally {
      await doomed.kill();
      valve.stop();
    }
  });
});

test('thousands of visits that end together all expire, and are then forgotten', async () => {
  const queue = await deployment.queue({ visitSeconds: 1, retentionSeconds: 1 });
  const tickets = await queue.fill(SIZE);
  await queue.drainAll();
  const counts = { admitted: 0, expired: SIZE };
  await eventually(async () => {
    expect(await queue.describe()).toMatchObject({ counts });
  });
  await eventually(async () => {
    expect((await queue.page({ state: 'expired', limit: '1' })).tickets).toEqual([]);
  });
  await expect(queue.read(at(tickets, -1))).rejects.toMatchObject({ code: 'ticket_not_found' });
  expect(await queue.describe()).toMatchObject({ joined: SIZE, counts });
});
