import { randomUUID } from 'node:crypto';
import type { JoinedTicket } from '#protocol';
import type { QueueApi } from '../support/api.ts';
import { Standalone } from '../support/standalone.ts';
import { until } from '../support/wait.ts';

const JOINERS = 32;
let home: Standalone;

beforeEach(() => {
  home = new Standalone();
});
afterEach(() => home.dispose());

/** Joins from many connections, crashes in the midst of it, and ends each joiner at its first failure. */
async function crashUnderJoins(queue: QueueApi, crash: () => unknown) {
  await queue.update({ joinsPerMinutePerIp: null });
  const acknowledged: JoinedTicket[] = [];
  const unansweredKeys: string[] = [];
  const joiners = Array.from({ length: JOINERS }, async () => {
    // Redis can be back before a joiner notices that it was gone.
    while (unansweredKeys.length === 0) {
      const key = randomUUID();
      await queue.join(key).then(
        (ticket) => acknowledged.push(ticket),
        () => unansweredKeys.push(key),
      );
    }
  });
  await until(() => acknowledged.length >= 500);
  expect(unansweredKeys).toEqual([]);
  await crash();
  await Promise.all(joiners);
  return { acknowledged, unansweredKeys };
}

const killRedis = () => process.kill(home.redisPid, 'SIGKILL');

test.each([
  { victim: 'Fairline', fairline: true, redis: false },
  { victim: 'the local Redis', fairline: false, redis: true },
  { victim: 'both', fairline: true, redis: true },
])('every acknowledged ticket keeps its rank after kill -9 of $victim', async ({ fairline, redis }) => {
  const first = await home.start();
  const firstRedisPid = home.redisPid;
  const { acknowledged, unansweredKeys } = await crashUnderJoins(first.demo, () => {
    const killed = fairline && first.kill();
    if (redis) killRedis();
    return killed;
  });

  const { demo } = fairline ? await home.start() : first;
  await until(() => demo.describe());
  expect(home.redisPid).not.toBe(firstRedisPid);
  const place = ({ id, rank }: { id: string; rank: number | null }) => ({ id, rank });
  const readBack = await Promise.all(acknowledged.map((ticket) => demo.read(ticket)));
  expect(readBack.map(place)).toEqual(acknowledged.map(place));

  // A join whose answer was lost may or may not have been written; either way its retry leaves one ticket.
  const retried = await Promise.all(unansweredKeys.map((key) => demo.join(key)));
  const everyone = [...acknowledged, ...retried].map(place).sort((a, b) => Number(a.rank) - Number(b.rank));
  expect((await demo.list()).map(place)).toEqual(everyone);
});

test('the Redis of a killed Fairline is stopped, and its successor is supervised', async () => {
  const first = await home.start();
  const ticket = await first.demo.join();
  await first.kill();

  const second = await home.start();
  expect(second.output()).toContain('Took over from the local Redis');
  for (let round = 0; round < 2; round++) {
    const pid = home.redisPid;
    killRedis();
    await until(async () => home.redisPid !== pid && (await second.demo.read(ticket)).rank === 1);
  }
});
