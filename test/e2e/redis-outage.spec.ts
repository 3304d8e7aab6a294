import { QueueApi, send } from '../support/api.ts';
import { type PrivateRedis, startRedis } from '../support/redis.ts';
import { type Replica, startReplica } from '../support/replica.ts';
import { until } from '../support/wait.ts';

let redis: PrivateRedis;
let replica: Replica;

beforeEach(async () => {
  redis = await startRedis({ args: ['--appendonly', 'yes', '--appendfsync', 'always'] });
  replica = await startReplica({ redisUrl: redis.url });
});
afterEach(async () => {
  await redis.stop();
  await replica.stop();
});

const OUTAGES = [
  { outage: 'dead', begin: () => redis.kill(), end: () => redis.restart() },
  {
    outage: 'hung',
    begin: () => process.kill(redis.pid, 'SIGSTOP'),
    end: () => process.kill(redis.pid, 'SIGCONT'),
  },
];

describe.each(OUTAGES)('while Redis is $outage', ({ begin, end }) => {
  test('requests get 503 within 3 s, and the same process serves again afterwards', async () => {
    const queue = new QueueApi(replica.url);
    await queue.create();
    const [, second] = [await queue.join(), await queue.join()];
    await begin();

    // The first wave meets a connection that looks healthy, and the second one that is known to be lost.
    for (let wave = 0; wave < 2; wave++) {
      const sentAt = performance.now();
      const replies = await Promise.all([
        ...Array.from({ length: 20 }, () => queue.visitor('POST', '/tickets')),
        queue.visitor('GET', '/ticket', { token: second.token }),
        queue.admin('GET', ''),
        queue.admin('PATCH', '', { json: { title: 'During the outage' } }),
        send('GET', `${replica.url}/readyz`),
      ]);
      expect(performance.now() - sentAt).toBeLessThan(3_000);
      for (const { status, body, headers } of replies) {
        expect({ status, code: body.code }).toEqual({ status: 503, code: 'unavailable' });
        expect(Number(headers['retry-after'])).toBeGreaterThan(0);
      }
    }
    expect((await send('GET', `${replica.url}/healthz`)).status).toBe(200);

    await end();
    expect(await until(() => queue.read(second))).toMatchObject({ id: second.id, rank: 2 });
    expect((await send('GET', `${replica.url}/readyz`)).status).toBe(200);
  });

  test('SIGTERM still ends the process cleanly', async () => {
    await begin();
    expect(await replica.kill('SIGTERM')).toBe(0);
  });
});
