import type { JoinedTicket } from '#protocol';
import { useDeployment } from './deployment.ts';
import { eventually, shows } from './eventually.ts';
import { at, idsOf, oneTo, ranksOf } from './sequences.ts';

const deployment = useDeployment();
const secondsBetween = (from?: string | null, to?: string | null) =>
  (Date.parse(to ?? '') - Date.parse(from ?? '')) / 1000;

describe('a ticket', () => {
  test('has a decimal id, its time of joining, advice on polling, and no estimate before anything moves', async () => {
    const queue = await deployment.queue();
    const ticket = await queue.join();
    expect(ticket).toMatchObject({ queue: queue.name, state: 'waiting', rank: 1, etaSeconds: null });
    expect(ticket.id).toMatch(/^[1-9]\d{0,19}$/);
    expect(new Date(ticket.joinedAt).toISOString()).toBe(ticket.joinedAt);
    expect(Math.abs(Date.parse(ticket.joinedAt) - Date.now())).toBeLessThan(60_000);
    const read = await queue.read(ticket);
    expect(read).toMatchObject({ id: ticket.id, joinedAt: ticket.joinedAt });
    expect(read).not.toHaveProperty('token');
  });

  test('is told to poll less often far from the front, within 1 to 30 seconds', async () => {
    const queue = await deployment.queue();
    const advice = (await queue.fill(3000)).map(({ pollAfterSeconds }) => pollAfterSeconds);
    expect(Math.min(...advice)).toBeGreaterThanOrEqual(1);
    expect(Math.max(...advice)).toBeLessThanOrEqual(30);
    expect(at(advice, -1)).toBeGreaterThan(at(advice, 0));
  });

  test('shows its desk and the span of its visit, and loses them when requeued', async () => {
    const queue = await deployment.queue({ visitSeconds: 90 });
    const ticket = at(await queue.fill(2), 0);
    await queue.drain(1, { desk: '창구 2' });
    const admitted = await queue.read(ticket);
    expect(admitted).toMatchObject({ state: 'admitted', rank: null, desk: '창구 2' });
    expect(secondsBetween(admitted.admittedAt, admitted.expiresAt)).toBe(90);
    expect(await queue.act('admit', ticket, { desk: '5' })).toMatchObject({ desk: '5' });
    const requeued = await queue.act('requeue', ticket);
    expect(requeued).toMatchObject({ state: 'waiting', rank: 1 });
    for (const field of ['desk', 'admittedAt', 'expiresAt']) expect(requeued).not.toHaveProperty(field);
  });

  test('shows why it was removed, and a clear lets visits go on', async () => {
    const queue = await deployment.queue();
    const tickets = await queue.fill(3);
    await queue.drain(1);
    await queue.remove(at(tickets, 1), { reason: 'Asked, "politely"\n| 🙂' });
    await queue.clear({ reason: 'Sold out' });
    expect(await Promise.all(tickets.map((ticket) => queue.read(ticket)))).toMatchObject([
      { state: 'admitted' },
      { state: 'removed', reason: 'Asked, "politely"\n| 🙂' },
      { state: 'removed', reason: 'Sold out' },
    ]);
  });

  test('shows its user id to admins only, and its token in no later reply', async () => {
    const queue = await deployment.queue();
    const ticket = at(await queue.bulkJoin([{ userId: 'u-1' }]), 0);
    const seenByAdmin = [
      await queue.ticket(ticket),
      ...(await queue.list()),
      ...(await queue.drain(1)).admitted,
    ];
    expect(seenByAdmin).toMatchObject(oneTo(3).map(() => ({ userId: 'u-1' })));
    expect(JSON.stringify(seenByAdmin)).not.toContain(ticket.token);
    const watcher = await deployment.watch(queue, ticket);
    for (const seen of [at(watcher.tickets, 0), await queue.read(ticket), await queue.leave(ticket)]) {
      expect(seen).not.toHaveProperty('userId');
    }
  });
});

describe('a known visitor', () => {
  test('who is admitted and joins from a second tab gets the same admission', async () => {
    const queue = await deployment.queue();
    const key = crypto.randomUUID();
    await queue.join(key);
    const { id, admittedAt, expiresAt } = at((await queue.drain(1)).admitted, 0);
    const again = await queue.visitor<JoinedTicket>('POST', '/tickets', { key });
    expect(again).toMatchObject({ status: 200, body: { id, state: 'admitted', admittedAt, expiresAt } });
    expect(await queue.describe()).toMatchObject({ joined: 1, counts: { admitted: 1 } });
  });

  test('goes to the back after an end, and the old token opens only the old ticket', async () => {
    const queue = await deployment.queue();
    const key = crypto.randomUUID();
    const old = await queue.join(key);
    await queue.join();
    await queue.leave(old);
    const fresh = await queue.join(key);
    expect(await queue.leave(old)).toMatchObject({ id: old.id, state: 'left' });
    expect(await queue.read(fresh)).toMatchObject({ state: 'waiting', rank: 2 });
  });

  test('who finishes twice is counted once', async () => {
    const queue = await deployment.queue();
    const ticket = await queue.join();
    await queue.drain(1);
    const ends = [await queue.leave(ticket), await queue.leave(ticket), await queue.act('finish', ticket)];
    expect(ends.map(({ state }) => state)).toEqual(['finished', 'finished', 'finished']);
    expect(await queue.describe()).toMatchObject({ counts: { admitted: 0, finished: 1 } });
  });
});

describe('time', () => {
  test('ends a visit and tells its watcher, but not a wait, a requeued visit or one with no limit', async () => {
    const queue = await deployment.queue({ visitSeconds: null });
    const tickets = await queue.fill(4);
    const watcher = await deployment.watch(queue, at(tickets, 2));
    expect((await queue.drain(1)).admitted).toMatchObject([{ expiresAt: null }]);
    await queue.update({ visitSeconds: 1 });
    await queue.drain(2);
    await queue.act('requeue', at(tickets, 1));
    await shows(watcher, 'expired');
    const states = await Promise.all(tickets.map(async (ticket) => (await queue.read(ticket)).state));
    expect(states).toEqual(['admitted', 'waiting', 'expired', 'waiting']);
    expect(await queue.describe()).toMatchObject({ counts: { admitted: 1, waiting: 2, expired: 1 } });
  });

  test("forgets an ended ticket, but not its count or its visitor's next place", async () => {
    const queue = await deployment.queue({ retentionSeconds: 1 });
    const key = crypto.randomUUID();
    const old = await queue.join(key);
    await queue.leave(old);
    const fresh = await queue.join(key);
    await eventually(() => expect(queue.read(old)).rejects.toMatchObject({ code: 'ticket_not_found' }));
    await expect(queue.ticket(old)).rejects.toMatchObject({ code: 'ticket_not_found' });
    expect(await queue.join(key)).toMatchObject({ id: fresh.id, rank: 1 });
    expect(await queue.describe()).toMatchObject({ joined: 2, counts: { left: 1, waiting: 1 } });
  });
});

describe('listing', () => {
  test('gives the waiting by default, and no cursor after the last ticket', async () => {
    const queue = await deployment.queue();
    expect(await queue.page()).toEqual({ tickets: [], nextCursor: null });
    const tickets = await queue.fill(5);
    await queue.drain(1);
    const page = await queue.page({ limit: '4' });
    expect(idsOf(page.tickets)).toEqual(idsOf(tickets.slice(1)));
    expect(page.nextCursor).toBeNull();
  });

  test('skips and repeats nobody while the line moves under the cursor', async () => {
    const queue = await deployment.queue();
    const tickets = await queue.fill(10);
    const { nextCursor } = await queue.page({ limit: '4' });
    await queue.drain(2);
    await queue.leave(at(tickets, 3));
    await queue.leave(at(tickets, 5));
    const late = await queue.join();
    const rest = await queue.page({ cursor: nextCursor ?? '' });
    expect(idsOf(rest.tickets)).toEqual(idsOf([at(tickets, 4), ...tickets.slice(6), late]));
    expect(ranksOf(rest.tickets)).toEqual([2, 3, 4, 5, 6, 7]);
  });

  test.each([600, null])(
    'pages through tickets admitted in one step, with visitSeconds %s, as they finish',
    async (visitSeconds) => {
      const queue = await deployment.queue({ visitSeconds });
      const tickets = await queue.fill(10);
      await queue.drain(10);
      const first = await queue.page({ state: 'admitted', limit: '4' });
      for (const ticket of first.tickets.slice(1)) await queue.act('finish', ticket);
      const rest = await queue.page({ state: 'admitted', cursor: first.nextCursor ?? '' });
      expect(idsOf([...first.tickets, ...rest.tickets])).toEqual(idsOf(tickets));
    },
  );

  test('gives admitted tickets in order of expiry', async () => {
    const queue = await deployment.queue();
    const tickets = await queue.fill(2);
    await queue.drain(1);
    await queue.update({ visitSeconds: 60 });
    await queue.drain(1);
    expect(idsOf(await queue.list('admitted', 1))).toEqual(idsOf(tickets).reverse());
  });

  test('pages through each end state apart from the others', async () => {
    const queue = await deployment.queue({ visitSeconds: 1 });
    const expired = await queue.fill(7);
    await queue.drainAll();
    await queue.update({ visitSeconds: 600 });
    const finished = await queue.fill(7);
    await queue.drainAll();
    const left = await queue.fill(7);
    await Promise.all([...finished, ...left].map((ticket) => queue.leave(ticket)));
    const removed = await queue.fill(7);
    await queue.clear();
    await shows(await deployment.watch(queue, at(expired, -1)), 'expired');
    for (const [state, tickets] of Object.entries({ expired, finished, left, removed })) {
      const listed = await queue.list(state, 3);
      expect(idsOf(listed).sort()).toEqual(idsOf(tickets).sort());
      expect(listed).toMatchObject(tickets.map(() => ({ state, rank: null })));
    }
  });
});
