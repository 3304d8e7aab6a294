import { setTimeout as sleep } from 'node:timers/promises';
import { shows } from '../integration/eventually.ts';
import { at } from '../integration/sequences.ts';
import { QueueApi } from '../support/api.ts';
import { startRedis } from '../support/redis.ts';
import { type Replica, startReplica } from '../support/replica.ts';
import { until } from '../support/wait.ts';
import { absenceOf } from './presence-time.ts';
import { countsReach, joinThree, useTrio } from './trio.ts';

const trio = useTrio();
const CROWD = 50_000;

test.concurrent(
  'behind 100,000 absent people those present are admitted, and one who returns is first',
  async () => {
    const [a, b, c] = await trio.open({ capacity: 1, awaySeconds: 4, status: 'paused' });
    const absent = await a.fill(100_000);
    const [first, second, third] = await joinThree(b);
    const watchers = [await trio.watch(a, first), await trio.watch(b, second), await trio.watch(c, third)];
    expect(third.rank).toBe(100_003);
    await absenceOf(trio, 6);

    await c.update({ status: 'open' });
    await countsReach(a, { away: 100_000, admitted: 1, waiting: 2 });
    await shows(at(watchers, 0), 'admitted');
    await shows(at(watchers, 1), 'waiting', 1);
    await shows(at(watchers, 2), 'waiting', 2);

    expect(await c.read(at(absent, 70_000))).toMatchObject({ state: 'waiting', rank: 1 });
    await shows(at(watchers, 1), 'waiting', 2);
    await shows(at(watchers, 2), 'waiting', 3);
  },
);

test.concurrent('50,000 visits that end together give every slot back', async () => {
  const [a, b] = await trio.open({ capacity: CROWD, visitSeconds: 2, status: 'paused' });
  await a.fill(CROWD);
  await b.drainAll();
  await a.update({ visitSeconds: 600, status: 'open' });
  await b.fill(CROWD + 1);
  await countsReach(a, { expired: CROWD, admitted: CROWD, waiting: 1 });
});

test.concurrent('while every replica and Redis are down, visits end but nobody becomes absent', async () => {
  const redis = await startRedis({ args: ['--appendonly', 'yes'] });
  let replicas: Replica[] = [];
  const start = async () => {
    replicas = await Promise.all([1, 2, 3].map(() => startReplica({ redisUrl: redis.url })));
  };
  try {
    await start();
    const [sale, line] = [new QueueApi(at(replicas, 0).url), new QueueApi(at(replicas, 1).url)];
    await sale.create({ capacity: CROWD, visitSeconds: 8, status: 'paused' });
    await sale.fill(CROWD + 10);
    for (let drained = 0; drained < CROWD; drained += 1000) await sale.drain(1000);
    await sale.update({ visitSeconds: 600, status: 'open' });
    await line.create({ capacity: 1, awaySeconds: 7, claimSeconds: 7 });
    await line.fill(3);
    expect((await sale.describe()).counts.admitted).toBeGreaterThan(CROWD / 2);

    await Promise.all(replicas.map((replica) => replica.kill()));
    await sleep(4500);
    await redis.kill();
    await sleep(4000);
    await redis.restart();
    await start();

    const back = line.via(at(replicas, 2));
    await until(() => back.update({ capacity: 3 }));
    await countsReach(back, { admitted: 3, away: 0 });
    await countsReach(sale.via(at(replicas, 2)), { expired: CROWD, admitted: 10, waiting: 0 });
  } finally {
    await Promise.all(replicas.map((replica) => replica.stop()));
    await redis.stop();
  }
});
