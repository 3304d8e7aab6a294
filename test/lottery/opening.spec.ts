import { hash } from 'node:crypto';
import type { QueueSettings, Ticket } from '#protocol';
import { eventually, shows } from '../integration/eventually.ts';
import { at, idsOf, oneTo, ranksOf } from '../integration/sequences.ts';
import type { QueueApi } from '../support/api.ts';
import { useTimedReplicas } from '../support/timed-replicas.ts';
import { until } from '../support/wait.ts';
import { watch } from '../support/watcher.ts';
import { checkDraw } from './check-draw.ts';

const { unusedQueue, setClock } = useTimedReplicas(3);
const OPENS_AT = '2027-03-01T10:00:00.000Z';

async function scheduled(settings: Partial<QueueSettings> = {}) {
  await setClock('2027-03-01T09:00:00Z');
  const replicas = unusedQueue();
  const via = (index: number) => at(replicas, index % replicas.length);
  await via(0).create({ opensAt: OPENS_AT, ...settings });
  return { queue: via(0), via };
}

/** A summary may be a second old, so this waits for the one that has the seed. */
function revealed(queue: QueueApi): Promise<{ seedHash: string; seed: string }> {
  return until(async () => {
    const { lottery } = await queue.summary();
    return lottery?.seed !== undefined && { seedHash: lottery.seedHash, seed: lottery.seed };
  });
}

test('arriving early gains nothing', async () => {
  const { queue, via } = await scheduled();
  const arrivals: Ticket[] = [];
  for (const round of oneTo(20)) {
    arrivals.push(...(await via(round).fill(50)));
    arrivals.push(...(await Promise.all(oneTo(50).map((index) => via(index).join()))));
  }
  await setClock(OPENS_AT);
  const line = await queue.list();
  const size = arrivals.length;
  expect(ranksOf(line)).toEqual(oneTo(size));

  // Spearman's correlation has a standard deviation of 0.022 here, so chance passes 0.15 once in 10^10 runs.
  const order = idsOf(arrivals);
  const squares = line.reduce((sum, { id }, place) => sum + (order.indexOf(id) - place) ** 2, 0);
  expect(Math.abs(1 - (6 * squares) / (size * (size ** 2 - 1)))).toBeLessThan(0.15);
});

test('from the millisecond of the opening, latecomers stand behind the lottery of their lane', async () => {
  const { queue, via } = await scheduled({ lanes: ['members', 'general'] });
  const enter = (lane: string, count: number, replica: number) =>
    via(replica).bulkJoin(oneTo(count).map(() => ({ userId: crypto.randomUUID(), lane })));
  await setClock(Date.parse(OPENS_AT) - 1);
  const general = await enter('general', 200, 1);
  const members = await enter('members', 200, 2);
  await setClock(OPENS_AT);
  // Neither replica has yet answered a request since the opening.
  const lateGeneral = [await via(1).join(), ...(await enter('general', 4, 0))];
  const lateMembers = await enter('members', 5, 2);

  expect(ranksOf(lateGeneral)).toEqual([401, 402, 403, 404, 405]);
  expect(ranksOf(lateMembers)).toEqual([201, 202, 203, 204, 205]);
  expect([...lateGeneral, ...lateMembers].filter((ticket) => 'draw' in ticket)).toEqual([]);
  const line = idsOf(await queue.list());
  expect(new Set(line.slice(0, 200))).toEqual(new Set(idsOf(members)));
  expect(line.slice(200, 205)).toEqual(idsOf(lateMembers));
  expect(new Set(line.slice(205, 405))).toEqual(new Set(idsOf(general)));
  expect(line.slice(405)).toEqual(idsOf(lateGeneral));
});

test('the seed and the rank are secret until the opening, and the seed then matches its hash', async () => {
  const { queue, via } = await scheduled();
  await setClock(Date.parse(OPENS_AT) - 1);
  const ticket = await queue.join();
  const watcher = await watch(via(1), { queue: queue.name, token: ticket.token });
  try {
    await until(() => watcher.queues.length);
    const summary = await via(2).summary();
    const tickets = [ticket, await queue.read(ticket), ...(await queue.list()), ...watcher.tickets];
    const told = JSON.stringify([summary, tickets, watcher.queues, await queue.describe()]);
    expect(ranksOf(tickets)).toEqual([null, null, null, null]);
    expect(watcher.ranks).toEqual([]);

    await setClock(OPENS_AT);
    const { seed, seedHash } = await revealed(via(2));
    expect(seed).toMatch(/^[0-9a-f]{64}$/);
    expect(seedHash).toBe(hash('sha256', seed));
    expect(summary.lottery).toEqual({ seedHash });
    expect(told).not.toContain(seed);
    await shows(watcher, 'waiting', 1);
    await eventually(() => {
      expect(watcher.queues.map(({ lottery }) => lottery)).toEqual([{ seedHash }, { seedHash, seed }]);
    });
  } finally {
    watcher.close();
  }
});

test('a moved opening keeps its seed, and each new opening has another', async () => {
  const { queue, via } = await scheduled();
  const seeds = new Set<string>();
  for (const day of oneTo(3)) {
    await queue.update({ opensAt: `2027-04-0${day}T10:00:00Z` });
    const promised = await until(async () => {
      const { lottery } = await via(1).summary();
      return lottery?.seed === undefined && lottery;
    });
    await via(2).update({ opensAt: `2027-02-0${day}T10:00:00Z` });
    const { seed } = await revealed(via(1));
    expect(hash('sha256', seed)).toBe(promised.seedHash);
    seeds.add(seed);
  }
  expect(seeds.size).toBe(3);
});

test('the documented script recomputes the order of the line from public values', async () => {
  const { queue, via } = await scheduled();
  const promised = (await queue.summary()).lottery?.seedHash ?? '';
  const joined = await Promise.all(oneTo(60).map((index) => via(index).join()));
  await setClock(OPENS_AT);
  const { seed } = await revealed(via(1));

  const { stdout } = checkDraw(promised, seed, ...joined.map(({ draw }) => draw ?? ''));
  const tickets = await Promise.all(joined.map((ticket) => queue.read(ticket)));
  const places = tickets.map(({ rank, draw }) => `${rank}. draw ${draw}`);
  expect(new Set(stdout.match(/^\d+\. draw \w+/gm))).toEqual(new Set(places));
});
