import type { JoinedTicket } from '#protocol';
import { useDeployment } from './deployment.ts';
import { at, idsOf, inArrivalOrder, oneTo, ranksOf } from './sequences.ts';

const deployment = useDeployment([{}, {}]);

/** A new queue, and a way to reach it through each replica in turn. */
async function sharedQueue(settings = {}) {
  const queue = await deployment.queue(settings);
  return { queue, via: (turn: number) => queue.via(deployment.replica(turn % 2)) };
}

describe('joins over two replicas', () => {
  test('never share or skip a rank', async () => {
    const { queue, via } = await sharedQueue();
    const tickets = inArrivalOrder(await Promise.all(oneTo(2000).map((turn) => via(turn).join())));
    expect(ranksOf(tickets)).toEqual(oneTo(2000));
    const line = await queue.list();
    expect(idsOf(line)).toEqual(idsOf(tickets));
    expect(ranksOf(line)).toEqual(oneTo(2000));
  });

  test('put a join that was answered ahead of one sent afterwards', async () => {
    const { via } = await sharedQueue();
    const tickets = [];
    for (const turn of oneTo(100)) tickets.push(await via(turn).join());
    const readBack = await Promise.all(tickets.map((ticket, turn) => via(turn).read(ticket)));
    expect(ranksOf(readBack)).toEqual(oneTo(100));
  });

  test('give one place to one key sent many times at once, and a working token to each', async () => {
    const { queue, via } = await sharedQueue();
    const key = crypto.randomUUID();
    const replies = await Promise.all(
      oneTo(40).map((turn) => via(turn).visitor<JoinedTicket>('POST', '/tickets', { key })),
    );
    expect(replies.filter(({ status }) => status === 201)).toHaveLength(1);
    const readBack = await Promise.all(replies.map(({ body }) => queue.read(body)));
    expect(new Set(idsOf(readBack)).size).toBe(1);
    expect(await queue.describe()).toMatchObject({ joined: 1 });
  });

  test('fill maxWaiting exactly, and a refusal does not affect a holder in the same batch', async () => {
    const { queue, via } = await sharedQueue({ maxWaiting: 25 });
    const key = crypto.randomUUID();
    await queue.join(key);
    const replies = await Promise.all(
      oneTo(120).map((turn) =>
        via(turn).visitor('POST', '/tickets', { key: turn % 3 === 0 ? key : undefined }),
      ),
    );
    const countOf = (status: number) => replies.filter((reply) => reply.status === status).length;
    expect([countOf(200), countOf(201), countOf(409)]).toEqual([40, 24, 56]);
    expect(await queue.describe()).toMatchObject({ joined: 25 });
  });

  test('give different ids in different queues', async () => {
    const queues = await Promise.all(oneTo(4).map(() => deployment.queue()));
    const tickets = await Promise.all(queues.map((queue) => queue.fill(500)));
    expect(new Set(idsOf(tickets.flat())).size).toBe(2000);
  });
});

describe('racing drains', () => {
  test('admit nobody twice, and each takes an unbroken run from the front', async () => {
    const { queue, via } = await sharedQueue();
    const line = idsOf(await queue.fill(500));
    const drains = await Promise.all(oneTo(60).map((turn) => via(turn).drain(7)));
    const inOrder = drains.toSorted((a, b) => b.waiting - a.waiting);
    expect(inOrder.flatMap(({ admitted }) => idsOf(admitted))).toEqual(line.slice(0, 420));
    expect(await queue.describe()).toMatchObject({ counts: { admitted: 420, waiting: 80 } });
  });

  test('with one key admit one group, and all report it', async () => {
    const { queue, via } = await sharedQueue();
    const front = idsOf(await queue.fill(50)).slice(0, 5);
    const drains = await Promise.all(oneTo(20).map((turn) => via(turn).drain(5, { key: 'once' })));
    for (const { admitted } of drains) expect(idsOf(admitted)).toEqual(front);
    expect(await queue.describe()).toMatchObject({ counts: { admitted: 5, waiting: 45 } });
  });

  test('of everyone count each visitor once between them', async () => {
    const { queue, via } = await sharedQueue();
    await queue.fill(3000);
    const drains = await Promise.all(oneTo(4).map((turn) => via(turn).drainAll()));
    expect(drains.reduce((sum, { admittedCount }) => sum + admittedCount, 0)).toBe(3000);
    expect(await queue.describe()).toMatchObject({ counts: { admitted: 3000, waiting: 0 } });
  });

  test('and leaves agree on who was admitted', async () => {
    const { queue, via } = await sharedQueue();
    const tickets = await queue.fill(60);
    const [ends, drains] = await Promise.all([
      Promise.all(tickets.map((ticket, turn) => via(turn).leave(ticket))),
      Promise.all(oneTo(10).map((turn) => via(turn).drain(3))),
    ]);
    const admitted = inArrivalOrder(drains.flatMap((drain) => drain.admitted));
    expect(idsOf(ends.filter(({ state }) => state === 'finished'))).toEqual(idsOf(admitted));
    const counts = { waiting: 0, admitted: 0, finished: admitted.length, left: 60 - admitted.length };
    expect(await queue.describe()).toMatchObject({ counts });
  });
});

describe('a repeat with the same Idempotency-Key', () => {
  test('of a drain admits nobody more and gives the same tickets as they are now', async () => {
    const { queue, via } = await sharedQueue();
    const tickets = await queue.fill(6);
    await queue.drain(3, { key: 'k' });
    await queue.leave(at(tickets, 0));
    await queue.act('requeue', at(tickets, 1));
    const { admitted } = await via(1).drain(3, { key: 'k' });
    expect(idsOf(admitted)).toEqual(idsOf(tickets.slice(0, 3)));
    expect(admitted).toMatchObject([
      { state: 'finished' },
      { state: 'waiting', rank: 1 },
      { state: 'admitted' },
    ]);
    expect(await queue.describe()).toMatchObject({ counts: { admitted: 1, waiting: 4 } });
  });

  test('of a drain that found nobody still admits nobody', async () => {
    const { queue, via } = await sharedQueue();
    await queue.drain(3, { key: 'k' });
    await queue.fill(2);
    expect(await via(1).drain(3, { key: 'k' })).toMatchObject({ admitted: [] });
    expect(await queue.describe()).toMatchObject({ counts: { waiting: 2 } });
  });

  test('of a drain of all or a clear gives the first count and spares newcomers', async () => {
    const { queue, via } = await sharedQueue();
    await queue.fill(4);
    await queue.drainAll('drain');
    await queue.fill(3);
    await queue.clear({ key: 'clear' });
    await queue.fill(2);
    expect(await via(1).drainAll('drain')).toMatchObject({ admittedCount: 4 });
    expect(await via(1).clear({ key: 'clear' })).toEqual({ removedCount: 3 });
    expect(await queue.describe()).toMatchObject({ counts: { admitted: 4, removed: 3, waiting: 2 } });
  });

  test('of a bulk join gives the same tickets with working tokens, even one that has ended', async () => {
    const { queue, via } = await sharedQueue();
    const visitors = [{ userId: 'a' }, {}, { userId: 'b' }];
    const first = await queue.bulkJoin(visitors, 'k');
    await queue.leave(at(first, 0));
    const again = await via(1).bulkJoin(visitors, 'k');
    expect(idsOf(again)).toEqual(idsOf(first));
    expect(again).toMatchObject([{ state: 'left' }, { rank: 1 }, { rank: 2 }]);
    expect(idsOf(await Promise.all(again.map((ticket) => queue.read(ticket))))).toEqual(idsOf(first));
    expect(await queue.describe()).toMatchObject({ joined: 3 });
  });

  test('is a repeat whatever the order and spacing of its JSON', async () => {
    const { queue } = await sharedQueue();
    await queue.fill(3);
    await queue.drain(1, { key: 'k', desk: '2' });
    const headers = { 'content-type': 'application/json' };
    const reply = await queue.admin('POST', '/drain', {
      key: 'k',
      headers,
      raw: '{ "desk": "2", "count": 1 }',
    });
    expect(reply.status).toBe(200);
    expect(await queue.describe()).toMatchObject({ counts: { admitted: 1 } });
  });

  test('is no repeat in another queue', async () => {
    for (const queue of [await deployment.queue(), await deployment.queue()]) {
      const tickets = await queue.fill(1);
      expect(idsOf((await queue.drain(1, { key: 'k' })).admitted)).toEqual(idsOf(tickets));
    }
  });

  test.each([
    ['/drain', { count: 1 }, { count: 2 }],
    ['/drain', { count: 1 }, { count: 1, desk: '2' }],
    ['/drain', { count: 1 }, { all: true }],
    ['/clear', { reason: 'Sold out' }, { reason: 'Closing time' }],
    ['/tickets', { visitors: [{ userId: 'a' }] }, { visitors: [{ userId: 'b' }] }],
    ['/tickets', { visitors: [{}] }, { visitors: [{}, {}] }],
  ])('of %s with %j, then %j, is a conflict', async (path, first, second) => {
    const { queue, via } = await sharedQueue();
    await queue.fill(2);
    expect((await queue.admin('POST', path, { key: 'k', json: first })).status).toBe(200);
    await queue.fill(2);
    const before = await queue.describe();
    const { body } = await via(1).admin('POST', path, { key: 'k', json: second });
    expect(body.code).toBe('conflict');
    expect(body.detail).toMatch(/Idempotency-Key/i);
    expect(await queue.describe()).toEqual(before);
  });
});
