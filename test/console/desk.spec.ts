import type { Board, QueueActivity, QueueSettings } from '#protocol';
import { bodyOf, type QueueApi } from '../support/api.ts';
import { useTimedReplicas } from '../support/timed-replicas.ts';
import { until } from '../support/wait.ts';

const { setClock, unusedQueue } = useTimedReplicas(1);
beforeEach(() => setClock('2027-03-01T14:59:00Z'));

async function create(settings: Partial<QueueSettings> = {}) {
  const [queue] = unusedQueue() as [QueueApi];
  await queue.create({ timeZone: 'Asia/Seoul', visitSeconds: null, ...settings });
  return queue;
}

async function find(queue: QueueApi, query: Record<string, string>) {
  return (await queue.page(query)).tickets.map(({ id }) => id);
}

describe('look-ups', () => {
  test('a number is found as people type it', async () => {
    const queue = await create();
    const id = (await queue.fill(40))[16]?.id;
    const typed = ['20270301-000017', ' 20270301-17 ', '20270301 17', '20270301000017', '20270301–17'];
    for (const number of [...typed, '17', '#17', '0017', '１７'])
      expect([number, await find(queue, { number })]).toEqual([number, [id]]);
    for (const number of [
      '41',
      '0',
      '20270302-17',
      '20270229-17',
      '19990101-17',
      '1.7',
      '.*',
      '9'.repeat(15),
    ])
      expect([number, await find(queue, { number })]).toEqual([number, []]);
  });

  test.each(['en', 'ko'] as const)('an alias in %s is found as people type it', async (aliasLanguage) => {
    const queue = await create({ aliasLanguage });
    const { id, alias } = await queue.join();
    const spaced = ['', '-', '  ', '\u00a0'].map((gap) => alias.replace(' ', gap));
    for (const typed of [alias.toUpperCase(), ` ${alias.toLowerCase()} `, alias.normalize('NFD'), ...spaced])
      expect([typed, await find(queue, { alias: typed })]).toEqual([typed, [id]]);
    for (const typed of [`${alias} 2`, `${alias}s`, '-'])
      expect(await find(queue, { alias: typed })).toEqual([]);
  });

  test('a user id is compared exactly, and gives the latest ticket in any state', async () => {
    const queue = await create();
    const userId = 'Kim+1 &=<b>\u001b[31m';
    for (const reason of ['First', 'Second']) {
      for (const ticket of await queue.bulkJoin([{ userId }])) await queue.remove(ticket, { reason });
      expect((await queue.page({ userId })).tickets).toMatchObject([{ userId, state: 'removed', reason }]);
    }
    expect(await find(queue, { userId: userId.toLowerCase() })).toEqual([]);
    expect(await find(queue, { userId, state: 'waiting' })).toEqual([]);
    await expect(queue.page({ userId, number: '1' })).rejects.toMatchObject({ code: 'invalid_request' });
  });

  test('lottery tickets are found, waiting or ended, with no rank', async () => {
    const queue = await create({ opensAt: '2027-03-02T00:00:00Z' });
    const tickets = await queue.fill(20);
    for (const ticket of tickets.slice(0, 5)) await queue.leave(ticket);
    for (const { id, number, alias } of tickets) {
      expect((await queue.page({ number })).tickets).toMatchObject([{ id, rank: null }]);
      expect(await find(queue, { alias })).toEqual([id]);
    }
  });

  test('over midnight and a change of format, each number finds its own ticket', async () => {
    const queue = await create({ numberFormat: 'A-{seq:3}' });
    const yesterday = await queue.join();
    await setClock('2027-03-01T15:00:00Z');
    await queue.update({ numberFormat: '(B) {date}/{seq}' });
    const today = await queue.join();
    expect([yesterday.number, today.number]).toEqual(['A-001', '(B) 20270302/1']);
    expect(await find(queue, { number: 'a1' })).toEqual([yesterday.id]);
    expect(await find(queue, { number: today.number })).toEqual([today.id]);
    expect(await find(queue, { number: '1' })).toEqual([today.id, yesterday.id]);
  });
});

describe('the board', () => {
  const boardOf = (queue: QueueApi) => bodyOf(queue.visitor<Board>('GET', '/board'));
  /** Waits for the desks of those called and the numbers of those next. */
  const shows = (queue: QueueApi, called: string[], next: string[]) =>
    until(async () => {
      const board = await boardOf(queue);
      expect(board.called.map(({ number, desk }) => `${number} at ${desk}`)).toEqual(called);
      expect(board.next.map(({ number }) => number)).toEqual(next);
      return board;
    });

  test('is not there unless it is public', async () => {
    await expect(boardOf(await create())).rejects.toMatchObject({ status: 404 });
  });

  test("shows today's calls, the latest first, and never a user id", async () => {
    const queue = await create({ publicBoard: true, numberFormat: '{seq}' });
    const tickets = await queue.bulkJoin([1, 2, 3, 4, 5].map((n) => ({ userId: `user-${n}` })));
    const ticket = (number: number) => ({ id: tickets[number - 1]?.id ?? '' });
    await queue.drain(4, { desk: 'A' });
    await queue.act('admit', ticket(1), { desk: 'B' });
    await queue.act('requeue', ticket(3));
    await queue.act('finish', ticket(4));
    const board = await shows(queue, ['1 at B', '2 at A'], ['3', '5']);
    expect(board).toMatchObject({ waiting: 2, called: [{ calledAt: '2027-03-01T14:59:00.000Z' }, {}] });
    expect(JSON.stringify(board)).not.toContain('user');

    await setClock('2027-03-01T15:00:00Z');
    await queue.drain(1, { desk: 'C' });
    await shows(queue, ['3 at C'], ['5']);
  });

  test('names nobody as next before an opening, and at most twelve after it', async () => {
    const queue = await create({ publicBoard: true, opensAt: '2027-03-01T14:59:30Z' });
    await queue.fill(20);
    expect(await boardOf(queue)).toMatchObject({ waiting: 20, called: [], next: [] });
    await setClock('2027-03-01T14:59:30Z');
    await shows(
      queue,
      [],
      (await queue.list()).slice(0, 12).map(({ number }) => number),
    );
  });
});

test("activity gives the last minute's flow and the newest visitor's wait", async () => {
  const queue = await create();
  const activity = () => bodyOf(queue.admin<QueueActivity>('GET', '/activity'));
  expect(await activity()).toMatchObject({ joinsPerMinute: 0, newestWaitSeconds: 0, opensInSeconds: null });
  await setClock('2027-03-01T14:59:05Z');
  await queue.fill(30);
  await queue.drain(10);
  await setClock('2027-03-01T14:59:59.999Z');
  expect(await activity()).toMatchObject({
    joinsPerMinute: 30,
    admissionsPerMinute: 10,
    counts: { waiting: 20 },
  });

  const ahead = await create({ opensAt: '2027-03-01T15:09:59.999Z' });
  await ahead.join();
  expect(await bodyOf(ahead.admin('GET', '/activity'))).toMatchObject({ opensInSeconds: 600 });

  const paced = await create({ ratePerMinute: 60 });
  await paced.fill(101);
  const { newestWaitSeconds } = await until(async () => {
    const seen = await bodyOf(paced.admin<QueueActivity>('GET', '/activity'));
    return seen.newestWaitSeconds !== null && seen;
  });
  expect(Math.abs(Number(newestWaitSeconds) - 100)).toBeLessThan(15);
});
