import type { History, HistoryRange } from '#protocol';
import type { QueueStore } from '#queue';
import { bodyOf, QueueApi } from '../support/api.ts';
import { startReplica } from '../support/replica.ts';
import { holderOf, useStores } from '../support/store.ts';

const stores = useStores();
const NOON_MS = Date.parse('2027-03-01T12:00:00Z');
let store: QueueStore;
let queue: string;
let nowMs: number;

beforeEach(async () => {
  await stores.setClock((nowMs = NOON_MS));
  store = await stores.open();
  queue = await stores.create(store, { visitSeconds: null });
});

/** Lets time pass until this many seconds after noon, and runs the upkeep whenever it asks to be run. */
async function waitUntil(seconds: number) {
  for (const endMs = NOON_MS + seconds * 1000; nowMs < endMs;) {
    const { dueInMs } = await store.queues.upkeep(queue);
    await stores.setClock((nowMs = Math.min(endMs, nowMs + dueInMs)));
  }
}
const leapTo = (seconds: number) => stores.setClock((nowMs = NOON_MS + seconds * 1000));
const join = (count: number) =>
  store.admin.join(
    queue,
    Array.from({ length: count }, () => ({})),
    {},
  );

/** The steps in which something happened: their end, joins, admissions, leavers, and who then waited. */
async function busySteps(range: HistoryRange) {
  return (await store.history.range(queue, range)).points
    .filter(({ joined, admitted, gaveUp }) => joined || admitted || gaveUp)
    .map(({ at, joined, admitted, gaveUp, waiting }) => [
      at.slice(11, 19),
      joined,
      admitted,
      gaveUp,
      waiting,
    ]);
}

test('each change falls in its own step, also after an idle gap, through which the depth stays', async () => {
  await waitUntil(4);
  const tickets = await join(10);
  await waitUntil(29);
  await store.admin.drain(queue, { count: 3 });
  await waitUntil(848);
  for (const ticket of tickets.slice(-2)) await store.visitors.leave(queue, holderOf(ticket));
  await waitUntil(905);
  await join(1);
  await waitUntil(910);

  expect(await busySteps('hour')).toEqual([
    ['12:00:15', 10, 0, 0, 10],
    ['12:00:30', 0, 3, 0, 7],
    ['12:14:15', 0, 0, 2, 5],
    ['12:15:10', 1, 0, 0, 6],
  ]);
  expect(await busySteps('day')).toEqual([
    ['12:05:00', 10, 3, 0, 7],
    ['12:15:00', 0, 0, 2, 5],
    ['12:15:10', 1, 0, 0, 6],
  ]);
  const { points, total } = await store.history.range(queue, 'hour');
  expect(points.find(({ at }) => at.includes('12:10:00'))).toMatchObject({
    waiting: 7,
    inside: 3,
    waitSeconds: null,
  });
  expect(total).toMatchObject({ joined: 11, admitted: 3, gaveUp: 2 });
  expect(Math.abs(Number(total.gaveUpAfterSeconds?.p50) / 844 - 1)).toBeLessThan(0.1);

  await waitUntil(920);
  await leapTo(3 * 3600);
  const later = await store.history.range(queue, 'hour');
  expect(later.total).toMatchObject({ joined: 0, waitSeconds: null });
  expect(new Set(later.points.map(({ waiting }) => waiting))).toEqual(new Set([6]));
  expect(await store.history.perMinute(queue)).toEqual({ joined: 0, admitted: 0 });
});

test('percentiles are within 10%', async () => {
  await join(100);
  const waitOf = (rank: number) => Math.round(1.08 ** rank * 1000) / 1000;
  for (let rank = 1; rank <= 100; rank++) {
    await leapTo(waitOf(rank));
    await store.admin.drain(queue, { count: 1 });
  }
  const { waitSeconds } = (await store.history.range(queue, 'day')).total;
  for (const rank of [50, 90, 99] as const)
    expect(Math.abs(Number(waitSeconds?.[`p${rank}`]) / waitOf(rank) - 1)).toBeLessThan(0.1);
});

test.each([
  ['hour', 15, 240],
  ['day', 300, 288],
] as const)('a busy %s is whole and bounded', async (range, stepSeconds, steps) => {
  for (let step = 0; step < 320; step++) {
    await leapTo(step * stepSeconds);
    await store.queues.upkeep(queue);
    await join(1);
  }
  const { points } = await store.history.range(queue, range);
  expect(points.map(({ joined }) => joined)).toEqual(new Array(steps).fill(1));
  expect(await stores.redis().xlen(`fairline:{${queue}}:history:${range}`)).toBe(steps + 2);
});

test('replicas that start afterwards all tell the same history', async () => {
  await waitUntil(5);
  await join(4);
  await waitUntil(40);
  const expected = await store.history.range(queue, 'hour');
  expect(expected.total.joined).toBe(4);
  const options = { redisUrl: stores.redisUrl(), lua: { 'lib/clock.lua': stores.settableClock } };
  const check = async () => {
    const replica = await startReplica(options);
    const history = bodyOf(new QueueApi(replica.url, queue).admin<History>('GET', '/history'));
    expect(await history.finally(() => replica.stop())).toEqual(expected);
  };
  await Promise.all([check(), check()]);
});
