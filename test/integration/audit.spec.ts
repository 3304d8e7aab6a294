import { Redis } from 'ioredis';
import type { AuditReport } from '#protocol';
import { bodyOf, QueueApi } from '../support/api.ts';
import { startRedis } from '../support/redis.ts';
import { startReplica } from '../support/replica.ts';
import { useDeployment } from './deployment.ts';
import { eventually, shows } from './eventually.ts';
import { at, oneTo } from './sequences.ts';

const deployment = useDeployment([{}, {}]);
let redis: Redis;

beforeAll(() => void (redis = new Redis(deployment.redisUrl())));
afterAll(() => redis.disconnect());

const audit = (queue: QueueApi) => bodyOf(queue.admin<AuditReport>('POST', '/audit'));
const keyOf = (queue: QueueApi, part: string) => `fairline:{${queue.name}}:${part}`;

async function damagedQueue() {
  const queue = await deployment.queue();
  const tickets = await queue.fill(1000);
  const lane = keyOf(queue, 'lane:general');
  return { queue, tickets, lane, members: await redis.zrange(lane, 0, -1) };
}

test('missing, misplaced and stray index entries are repaired, and counts and pushed ranks are right again', async () => {
  const { queue, tickets, lane, members } = await damagedQueue();
  await redis.zrem(lane, at(members, 1), at(members, 2), at(members, 3));
  await redis.zadd(lane, 0, 'stray', 'inf', at(members, 4));
  await redis.zadd(keyOf(queue, 'admitted'), 'inf', at(members, 5));
  const watcher = await deployment.watch(queue.via(deployment.replica(1)), at(tickets, 9));
  await shows(watcher, 'waiting', 7);

  expect(await audit(queue)).toEqual({ checked: 1000, repaired: 6, unaccounted: 0 });
  await shows(watcher, 'waiting', 10);
  expect((await queue.describe()).counts).toMatchObject({ waiting: 1000, admitted: 0 });
  expect((await queue.list()).map(({ id }) => id)).toEqual(tickets.map(({ id }) => id));
  await eventually(() => expect(deployment.replica(0).output()).toMatch(/"key":"stray".*audit repaired/));
  expect((await audit(queue)).repaired).toBe(0);
});

test('a lost record is reported, since the counts no longer sum to joined', async () => {
  const { queue, members } = await damagedQueue();
  await redis.hdel(keyOf(queue, 'tickets'), at(members, 0));
  expect(await audit(queue)).toEqual({ checked: 999, repaired: 1, unaccounted: 1 });
});

test('the scheduled audit repairs by itself', async () => {
  const { queue, lane, members } = await damagedQueue();
  await redis.zrem(lane, at(members, 1));
  const backdate = `local tally = cmsgpack.unpack(redis.call('HGET', KEYS[1], 'tally'))
    tally.auditedAt = 0
    redis.call('HSET', KEYS[1], 'tally', cmsgpack.pack(tally))`;
  await redis.eval(backdate, 1, keyOf(queue, 'meta'));
  await queue.update({ title: 'Wakes the upkeep' });
  await eventually(async () => expect((await queue.describe()).counts.waiting).toBe(1000));
});

test('audits during heavy traffic repair nothing', async () => {
  const queue = await deployment.queue({ visitSeconds: 1, retentionSeconds: 1 });
  const other = queue.via(deployment.replica(1));
  await queue.fill(3000);
  const until = Date.now() + 3000;
  const keepAt = async (work: () => Promise<unknown>) => {
    while (Date.now() < until) await work();
  };
  const reports: AuditReport[] = [];
  await Promise.all([
    keepAt(async () => reports.push(await audit(queue))),
    keepAt(async () => other.leave(await other.join())),
    ...oneTo(2).map(() => keepAt(() => other.fill(60).then(() => other.drain(50)))),
  ]);
  expect(reports.length).toBeGreaterThan(1);
  expect(reports.filter(({ repaired, unaccounted }) => repaired !== 0 || unaccounted !== 0)).toEqual([]);
  expect((await queue.describe()).counts.expired).toBeGreaterThan(0);
});

test('a crowd reading the public summary costs Redis no more than one reader', async () => {
  await using cleanup = new AsyncDisposableStack();
  const own = cleanup.adopt(await startRedis(), (started) => started.stop());
  const replica = cleanup.adopt(await startReplica({ redisUrl: own.url }), (started) => started.stop());
  const stats = cleanup.adopt(new Redis(own.url), (client) => client.disconnect());
  const queue = new QueueApi(replica.url);
  await queue.create();
  await stats.config('RESETSTAT');
  const startedAt = Date.now();
  await Promise.all(oneTo(2000).map(() => queue.summary()));
  const scripts = Number(/cmdstat_evalsha:calls=(\d+)/.exec(await stats.info('commandstats'))?.[1]);
  // The upkeep's own calls are among them.
  expect(scripts).toBeLessThanOrEqual(5 + (Date.now() - startedAt) / 400);
});
