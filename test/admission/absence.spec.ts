import { setTimeout as sleep } from 'node:timers/promises';
import { shows } from '../integration/eventually.ts';
import { at, idsOf } from '../integration/sequences.ts';
import { bodyOf } from '../support/api.ts';
import { absenceOf } from './presence-time.ts';
import { becomes, countsReach, joinThree, useTrio } from './trio.ts';

const trio = useTrio();

test.concurrent(
  'a socket or polling keeps a place; the unseen are set aside at the front, and return first',
  async () => {
    const [a, b, c] = await trio.open({ capacity: 1, awaySeconds: 4 });
    const inside = await a.join();
    const [absent, bySocket, byPolling] = await joinThree(a);
    const last = await a.join();
    const [first, behind] = [await trio.watch(b, bySocket), await trio.watch(c, last)];
    const polling = { running: true };
    const polls = (async () => {
      while (polling.running) await sleep((await c.read(byPolling)).pollAfterSeconds * 1000);
    })();
    try {
      await absenceOf(trio, 6);
      expect(await a.ticket(absent)).toMatchObject({ state: 'waiting', rank: 1 });
      await a.leave(inside);
      await shows(first, 'admitted');
      await shows(behind, 'waiting', 2);
      expect(await a.ticket(absent)).toMatchObject({ state: 'away', rank: null });

      expect(await b.read(absent)).toMatchObject({ state: 'waiting', rank: 1 });
      await shows(behind, 'waiting', 3);
      for (const [leaving, next] of [
        [bySocket, absent],
        [absent, byPolling],
        [byPolling, last],
      ] as const) {
        await a.leave(leaving);
        await becomes(a, next, 'admitted');
      }
    } finally {
      polling.running = false;
      await polls;
    }
  },
);

test.concurrent(
  'an unclaimed admission frees its slot; a push or a peek is no claim, and no return',
  async () => {
    const [a, b, c] = await trio.open({ capacity: 1, claimSeconds: 4, status: 'paused' });
    const [hidden, next, last] = await joinThree(a);
    const [tab, behind] = [await trio.watch(b, hidden), await trio.watch(c, last)];
    await a.update({ status: 'open' });
    await shows(tab, 'admitted');
    const peeked = await c.peek(hidden);
    expect(peeked.state).toBe('admitted');
    for (const ticket of [peeked, ...tab.tickets]) expect(ticket).not.toHaveProperty('pass');

    await becomes(a, next, 'admitted');
    await a.read(next);
    await shows(tab, 'away');
    await shows(behind, 'waiting', 1);
    expect((await c.peek(hidden)).state).toBe('away');
    expect((await trio.watch(c, hidden)).shown.state).toBe('away');
    expect(await c.read(hidden)).toMatchObject({ state: 'waiting', rank: 1 });
    await shows(tab, 'waiting', 1);
    await shows(behind, 'waiting', 2);
  },
);

test.concurrent(
  "a holder's request or an admin's renewal claims; a drain and immediate entry need no claim",
  async () => {
    const [a, b, c] = await trio.open({ capacity: 6, claimSeconds: 4 });
    const atOnce = await a.join();
    await a.update({ status: 'paused' });
    const key = crypto.randomUUID();
    const [drained, repeated] = [await a.join(), await a.join(key)];
    await a.drain(1);
    const [read, renewed, held] = await joinThree(a);
    await a.update({ status: 'open' });
    await countsReach(a, { admitted: 6 });
    await Promise.all([b.join(key), b.read(read), c.renew(renewed), c.hold(held, 60)]);
    await a.update({ capacity: 7 });
    const unclaimed = at(await a.fill(1), 0);

    await becomes(a, unclaimed, 'away');
    expect(idsOf(await a.list('admitted')).sort()).toEqual(
      idsOf([atOnce, drained, repeated, read, renewed, held]),
    );
  },
);

test.concurrent(
  'when grace runs out the ticket expires, and its visitor starts again at the back',
  async () => {
    const [a, b] = await trio.open({ capacity: 1, claimSeconds: 4, graceSeconds: 1 });
    const ticket = at(await a.bulkJoin([{ userId: 'sleeper' }]), 0);
    const watcher = await trio.watch(b, ticket);
    await becomes(a, ticket, 'expired');
    await shows(watcher, 'expired');
    expect(watcher.tickets.map(({ state }) => state)).toEqual(['admitted', 'away', 'expired']);
    expect((await b.read(ticket)).state).toBe('expired');
    await joinThree(a);
    expect(await b.bulkJoin([{ userId: 'sleeper' }])).toMatchObject([{ state: 'waiting', rank: 3 }]);
  },
);

test.concurrent('away tickets hold their room, are passed over by drains, and can be acted on', async () => {
  const [a, b, c] = await trio.open({ capacity: 7, claimSeconds: 4, maxWaiting: 7, status: 'paused' });
  const key = crypto.randomUUID();
  const repeated = await a.join(key);
  const [admitted, requeued, removed] = await joinThree(a);
  const [left, renewed, cleared] = await joinThree(a);
  await a.update({ status: 'open' });
  await countsReach(a, { away: 7, admitted: 0 });
  await a.update({ status: 'paused' });

  await expect(b.join()).rejects.toMatchObject({ code: 'queue_full' });
  await expect(bodyOf(b.admin('DELETE', ''))).rejects.toMatchObject({ code: 'queue_not_empty' });
  await expect(b.update({ opensAt: '2099-01-01T00:00:00Z' })).rejects.toMatchObject({ code: 'conflict' });
  await expect(b.update({ lanes: ['other'] })).rejects.toMatchObject({ code: 'conflict' });
  expect((await b.drain(5)).admitted).toEqual([]);
  expect((await b.drainAll()).admittedCount).toBe(0);
  expect(await c.list('away', 2)).toHaveLength(7);

  expect((await b.act('admit', admitted)).state).toBe('admitted');
  expect(await b.act('requeue', requeued)).toMatchObject({ state: 'waiting', rank: 1 });
  expect(await c.join(key)).toMatchObject({ id: repeated.id, state: 'waiting', rank: 1 });
  expect((await b.remove(removed)).state).toBe('removed');
  expect((await c.leave(left)).state).toBe('left');
  await expect(c.renew(renewed)).rejects.toMatchObject({ code: 'not_admitted' });
  expect(await a.ticket(renewed)).toMatchObject({ state: 'waiting', rank: 3 });
  expect(await a.clear({ reason: 'Sold out' })).toEqual({ removedCount: 4 });
  expect(await b.read(cleared)).toMatchObject({ state: 'removed', reason: 'Sold out' });
});

test.concurrent('nobody is set aside in a manual queue, or where absence is switched off', async () => {
  const [manual] = await trio.open({ awaySeconds: 4, claimSeconds: 4 });
  const [paper] = await trio.open({ capacity: 1, awaySeconds: null, claimSeconds: null });
  await manual.fill(2);
  await manual.drain(1);
  const tickets = await paper.fill(2);
  await absenceOf(trio, 6);
  expect((await manual.drain(1)).admitted).toHaveLength(1);
  expect((await manual.describe()).counts).toMatchObject({ admitted: 2, away: 0 });
  await paper.act('finish', at(tickets, 0));
  await becomes(paper, at(tickets, 1), 'admitted');
});

test.concurrent.each([
  [4, 90],
  [180, 6],
  [10, null],
  [null, 9],
])(
  'pollAfterSeconds stays under a third of awaySeconds %p and claimSeconds %p',
  async (awaySeconds, claimSeconds) => {
    const [a] = await trio.open({ capacity: 20, awaySeconds, claimSeconds });
    const advice = (await a.fill(1000)).map(({ pollAfterSeconds }) => pollAfterSeconds);
    expect(Math.min(...advice)).toBeGreaterThanOrEqual(1);
    expect(Math.max(...advice)).toBeLessThan(Math.min(awaySeconds ?? Infinity, claimSeconds ?? Infinity) / 3);
  },
);
