import { setTimeout as sleep } from 'node:timers/promises';
import type { Ticket } from '#protocol';
import { eventually, shows } from '../integration/eventually.ts';
import { at, idsOf, inArrivalOrder, oneTo } from '../integration/sequences.ts';
import { until } from '../support/wait.ts';
import { becomes, countsReach, joinThree, refusal, useTrio } from './trio.ts';

const trio = useTrio();

test.concurrent.each([1, 40])(
  'racing joins, finishes and expiries never take the count above a capacity of %i',
  async (capacity) => {
    const replicas = await trio.open({ capacity, visitSeconds: 1 });
    const [a] = replicas;
    const inside: number[] = [];
    const race = { running: true };
    const meddlers = replicas.map(async (queue) => {
      while (race.running) {
        inside.push((await queue.describe()).counts.admitted);
        const { tickets } = await queue.page({ state: 'admitted' });
        inside.push(tickets.length);
        // Every replica finishes the same visits, and leaves every fourth to run out.
        const leaving = tickets.filter(({ sequence }) => sequence % 4 !== 0);
        await Promise.all(leaving.map(({ id }) => queue.admin('POST', `/tickets/${id}/finish`)));
      }
    });
    const joins = capacity === 1 ? 300 : 5000;
    const tickets = [];
    try {
      const racers = oneTo(50).map(async (racer) => {
        const mine = [];
        while (mine.length < joins / 50) mine.push(await at(replicas, racer % 3).join());
        return mine;
      });
      tickets.push(...(await Promise.all(racers)).flat());
      await until(async () => {
        const { finished, expired } = (await a.describe()).counts;
        return finished > 2 * capacity && expired > capacity;
      }, 40_000);
    } finally {
      race.running = false;
      await Promise.all(meddlers);
    }

    expect(Math.max(...inside)).toBe(capacity);
    await a.update({ status: 'paused' });
    const waiting = idsOf(await a.list());
    expect(waiting).toEqual(idsOf(inArrivalOrder(tickets)).slice(joins - waiting.length));
    expect((await a.admin('POST', '/audit')).body).toMatchObject({ repaired: 0, unaccounted: 0 });
  },
);

test.concurrent('a rush on an empty queue fills exactly its capacity, with the first to arrive', async () => {
  const replicas = await trio.open({ capacity: 25 });
  const tickets = await Promise.all(oneTo(150).map((n) => at(replicas, n % 3).join()));
  await countsReach(replicas[0], { admitted: 25, waiting: 125 });
  expect(idsOf(inArrivalOrder(await replicas[1].list('admitted')))).toEqual(
    idsOf(inArrivalOrder(tickets)).slice(0, 25),
  );
});

test.concurrent('a join to a quiet queue is admitted in its own reply; the next waits', async () => {
  const [a, b] = await trio.open({ capacity: 1 });
  const first = await a.join();
  expect(first).toMatchObject({ state: 'admitted', rank: null, etaSeconds: null });
  expect(first.pass).toBeDefined();
  const second = await b.join();
  expect(second).toMatchObject({ state: 'waiting', rank: 1 });
  expect(second).not.toHaveProperty('pass');
  expect((await b.summary()).admission).toBe('automatic');
});

test.concurrent('finishing twice admits one more, not two', async () => {
  const [a, b, c] = await trio.open({ capacity: 1 });
  const [first, second, third] = await joinThree(a);
  const [next, last] = [await trio.watch(b, second), await trio.watch(c, third)];
  await Promise.all([a.leave(first), b.leave(first)]);
  await shows(next, 'admitted');
  await c.act('finish', first);
  await shows(last, 'waiting', 1);
  expect((await a.describe()).counts).toMatchObject({ finished: 1, admitted: 1, waiting: 1 });
});

test.concurrent(
  'an admitted visitor who joins from a second tab keeps one admission and one slot',
  async () => {
    const [a, b] = await trio.open({ capacity: 2 });
    const key = crypto.randomUUID();
    const { id, admittedAt, expiresAt } = await a.join(key);
    const again = await b.visitor('POST', '/tickets', { key });
    expect(again).toMatchObject({ status: 200, body: { id, state: 'admitted', admittedAt, expiresAt } });
    expect(again.body).toHaveProperty('pass');
    expect((await b.join()).state).toBe('admitted');
  },
);

test.concurrent('lowering capacity throws nobody out, and raising it lets people in', async () => {
  const [a, b, c] = await trio.open({ capacity: 3 });
  const inside = await joinThree(a);
  const [next] = await joinThree(b);
  await c.update({ capacity: 1 });
  for (const [left, ticket] of inside.entries()) {
    expect((await a.describe()).counts).toMatchObject({ admitted: 3 - left, waiting: 3 });
    await a.leave(ticket);
  }
  await becomes(b, next, 'admitted');
  expect((await a.describe()).counts).toMatchObject({ admitted: 1, waiting: 2, finished: 3 });
  await c.update({ capacity: 3 });
  await countsReach(a, { admitted: 3, waiting: 0 });
});

test.concurrent.each(['paused', 'closed'] as const)(
  'while %s only a drain admits, even above capacity',
  async (status) => {
    const [a, b, c] = await trio.open({ capacity: 1 });
    const [first, second, third] = await joinThree(a);
    const last = await a.join();
    await b.update({ status });
    await c.leave(first);
    const { admitted } = await a.drain(2);
    expect(idsOf(admitted)).toEqual([second.id, third.id]);
    await Promise.all([a.leave(second), b.leave(third)]);
    // Longer than the upkeep ever rests while somebody waits.
    await sleep(1500);
    expect(await c.read(last)).toMatchObject({ state: 'waiting', rank: 1, etaSeconds: null });
    await b.update({ status: 'open' });
    await becomes(c, last, 'admitted');
  },
);

test.concurrent('a newcomer to a paused queue waits although there is room', async () => {
  const [a] = await trio.open({ capacity: 5, status: 'paused' });
  expect(await a.join()).toMatchObject({ state: 'waiting', rank: 1 });
});

test.concurrent('higher lanes go first, and push the ranks below them back', async () => {
  const [a, b, c] = await trio.open({ capacity: 1, lanes: ['staff', 'members', 'public'] });
  const [inside, anonymous] = [await a.join(), await a.join()];
  expect(anonymous).toMatchObject({ lane: 'public', rank: 1 });
  const watcher = await trio.watch(c, anonymous);
  const others = await b.bulkJoin([{ lane: 'members' }, {}, { lane: 'staff' }, { lane: 'members' }]);
  expect(others.map(({ rank }) => rank)).toEqual([2, 5, 1, 3]);
  await shows(watcher, 'waiting', 4);

  let leaving = inside;
  for (const next of [at(others, 2), at(others, 0), at(others, 3), anonymous, at(others, 1)]) {
    await a.leave(leaving);
    await becomes(b, next, 'admitted');
    leaving = next;
  }
});

test.concurrent(
  'at a rate, newcomers never enter ahead of those waiting in their lane or a higher one',
  async () => {
    const replicas = await trio.open({ ratePerMinute: 6000, lanes: ['vip', 'general'], status: 'paused' });
    const [a] = replicas;
    const early = await a.bulkJoin(oneTo(150).map(() => ({ lane: 'vip' })));
    const startedAt = Date.now();
    await a.update({ status: 'open' });
    const late = [];
    for (const n of oneTo(150)) late.push(await at(replicas, n % 3).join());
    await countsReach(a, { admitted: 300 });

    const admittedAt = new Map(
      (await a.list('admitted')).map((ticket) => [ticket.id, Date.parse(ticket.admittedAt ?? '')]),
    );
    const times = [...early, ...late].map(({ id }) => admittedAt.get(id) ?? NaN);
    expect(times).toEqual(times.toSorted((x, y) => x - y));
    // Three replicas share one allowance: 100 at once, and 100 a second from then on.
    expect(at(times, -1) - startedAt).toBeGreaterThanOrEqual(1980);
  },
);

test.concurrent('replies and pushes carry an estimate, which a pause takes away', async () => {
  const [a, b, c] = await trio.open({ ratePerMinute: 60 });
  await a.fill(600);
  const ticket = await b.join();
  const watcher = await trio.watch(c, ticket);
  const expectAboutTenMinutes = (update?: { etaSeconds: number | null }) => {
    expect(update?.etaSeconds).toBeGreaterThan(400);
    expect(update?.etaSeconds).toBeLessThan(800);
  };
  await eventually(async () => {
    for (const update of [await a.read(ticket), await b.ticket(ticket), watcher.ranks.at(-1)]) {
      expectAboutTenMinutes(update);
    }
  });
  await a.update({ status: 'paused' });
  await eventually(async () => {
    expect([(await b.read(ticket)).etaSeconds, watcher.ranks.at(-1)?.etaSeconds]).toEqual([null, null]);
  });
});

test.concurrent('a manual queue in which nothing has moved gives no estimate', async () => {
  const [a] = await trio.open();
  expect((await a.join()).etaSeconds).toBeNull();
});

test.concurrent(
  "a holder's renewals keep a visit alive until maxVisitSeconds, and an admin's beyond",
  async () => {
    const [a, b, c] = await trio.open({ capacity: 2, visitSeconds: 4, maxVisitSeconds: 5 });
    const [renewed, held, next] = await joinThree(a);
    await expect(b.renew(next)).rejects.toMatchObject(refusal('not_admitted', /waiting/));
    const lengthMs = ({ admittedAt, expiresAt }: Ticket) =>
      Date.parse(expiresAt ?? '') - Date.parse(admittedAt ?? '');

    const hold = await c.hold(held, 900);
    expect(lengthMs(hold)).toBeGreaterThanOrEqual(900_000);
    expect((await a.renew(held)).expiresAt).toBe(hold.expiresAt);
    expect((await b.hold(held, 1)).expiresAt).toBe(hold.expiresAt);

    expect(lengthMs(await b.read(renewed))).toBe(4000);
    await until(async () => lengthMs(await b.renew(renewed)) === 5000);
    expect(lengthMs(await c.renew(renewed))).toBe(5000);
    await becomes(a, next, 'admitted');
    const entered = Date.parse((await a.ticket(next)).admittedAt ?? '');
    expect(entered - Date.parse(renewed.admittedAt ?? '')).toBeGreaterThanOrEqual(5000);
    await expect(b.renew(renewed)).rejects.toMatchObject(refusal('not_admitted', /expired/));
    await expect(b.hold(renewed, 60)).rejects.toMatchObject(refusal('not_admitted', /expired/));
    expect((await a.read(held)).state).toBe('admitted');
  },
);
