import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { TICKET_STATES } from '#protocol';
import { FORMAT } from '../../libs/queue/src/queues/queue-config.ts';
import { queueKey, sharedKey } from '../../libs/queue/src/queues/queue-keys.ts';
import { refusedStart } from '../deploy/refused-start.ts';
import { bodyOf, QueueApi } from '../support/api.ts';
import { type PrivateRedis, startRedis } from '../support/redis.ts';
import { type Replica, startReplica } from '../support/replica.ts';
import { Standalone } from '../support/standalone.ts';
import { until } from '../support/wait.ts';
import { FIXTURES, type Issued, observe, serveFolder } from './fixture.ts';

const formats = readdirSync(FIXTURES);

test("there is a fixture of this build's format", () => {
  expect(formats).toContain(String(FORMAT));
});

test.each(formats)('a data folder of format %s opens whole', async (format) => {
  const issued = JSON.parse(readFileSync(join(FIXTURES, format, 'issued.json'), 'utf8')) as Issued;
  const folder = new Standalone();
  cpSync(join(FIXTURES, format, 'data'), folder.dataDir, { recursive: true });
  const { url, stop } = await serveFolder(folder.dataDir, issued.madeAtMs + 60_000);
  try {
    const [sale, raffle] = [new QueueApi(url, 'sale'), new QueueApi(url, 'raffle')];
    expect(await observe(url)).toMatchObject(issued.seen);
    expect(new Set(issued.holders.map(({ state }) => state))).toEqual(new Set(TICKET_STATES));
    for (const { queue, id, token, state } of issued.holders) {
      const api = new QueueApi(url, queue);
      const ticket = await api.peek({ token });
      expect(ticket).toMatchObject({ id, state });
      expect((await api.page({ number: ticket.number })).tickets).toMatchObject([{ id }]);
      expect((await api.page({ alias: ticket.alias })).tickets).toMatchObject([{ id }]);
    }

    const [admitted, byKey, member] = issued.holders;
    const json = { credentials: [issued.visit] };
    const verdict = await bodyOf(sale.visitor('POST', '/visit/check', { json }));
    expect(verdict).toMatchObject({ allowed: true, ticketId: admitted?.id });
    expect(await sale.join(issued.idempotencyKey)).toMatchObject({ id: byKey?.id, rank: 2 });
    expect(await sale.redeem(issued.invite)).toMatchObject({ lane: 'members', rank: 2, sequence: 9 });
    const drained = await new QueueApi(url, 'sale', issued.apiKey).drain(1);
    expect(drained.admitted).toMatchObject([{ id: member?.id }]);
    for (const queue of [sale, raffle])
      expect((await queue.admin('POST', '/audit')).body).toMatchObject({ repaired: 0, unaccounted: 0 });
  } finally {
    await stop();
    await folder.dispose();
  }
});

describe('data of a newer format', () => {
  let server: PrivateRedis;
  let redis: Redis;
  let replica: Replica;
  let queue: QueueApi;

  beforeEach(async () => {
    server = await startRedis();
    redis = new Redis(server.url);
    replica = await startReplica({ redisUrl: server.url });
    queue = new QueueApi(replica.url);
    await queue.create();
  });
  afterEach(async () => {
    await replica.stop();
    redis.disconnect();
    await server.stop();
  });

  async function contents(pattern: string) {
    const keys = (await redis.keys(pattern)).sort();
    const read = async (key: string) =>
      (await redis.type(key)) === 'hash' ? redis.hgetall(key) : redis.dumpBuffer(key);
    return Promise.all(keys.map(async (key) => [key, await read(key)]));
  }

  test('stops the start, and is left as it was', async () => {
    await queue.join();
    await replica.stop();
    expect(await redis.getset(sharedKey('format'), FORMAT + 1)).toBe(String(FORMAT));
    const before = await contents('*');

    expect(await refusedStart({ REDIS_URL: server.url })).toMatch(`format ${FORMAT + 1}`);
    expect(await contents('*')).toEqual(before);
  });

  test('in one queue is refused and left as it was by a running replica, which serves the others', async () => {
    const ticket = await queue.join();
    const meta = queueKey(queue.name, 'meta');
    const config = {
      ...(JSON.parse((await redis.hget(meta, 'config')) ?? '') as object),
      format: FORMAT + 1,
    };
    await redis.hset(meta, { revision: 'newer', config: JSON.stringify(config) });
    const before = await contents(queueKey(queue.name, '*'));

    const attempts = [
      ...[queue.join(), queue.read(ticket), queue.leave(ticket)],
      ...[queue.drain(1), queue.update({ title: 'Mine' }), queue.destroy()],
    ];
    const refusal = { code: 'unavailable', detail: expect.stringContaining('newer Fairline') as string };
    await Promise.all(attempts.map((attempt) => expect(attempt).rejects.toMatchObject(refusal)));
    const other = new QueueApi(replica.url);
    await other.create({ visitSeconds: 1 });
    const visitor = await other.join();
    await other.drain(1);
    // Once the upkeep has ended this visit, it has had its turn at the newer queue too.
    await until(async () => (await other.ticket(visitor)).state === 'expired');
    expect(await contents(queueKey(queue.name, '*'))).toEqual(before);
  });
});
