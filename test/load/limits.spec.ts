import { once } from 'node:events';
import { QueueApi, send } from '../support/api.ts';
import { ADMIN_TOKEN, type Replica, startReplica } from '../support/replica.ts';
import { until } from '../support/wait.ts';
import { watch, type Watcher } from '../support/watcher.ts';
import { head, RawClient, UPGRADE } from './raw-client.ts';

const UNAVAILABLE = { code: 'unavailable', status: 503 };

let replica: Replica;
let queue: QueueApi;
let watchers: Watcher[] = [];

function useReplica(env: NodeJS.ProcessEnv) {
  beforeAll(async () => {
    replica = await startReplica({ env });
    await (queue = new QueueApi(replica.url)).create();
  });
  afterEach(() => {
    for (const watcher of watchers.splice(0)) watcher.close();
  });
  afterAll(() => replica.stop());
}

describe('with room for 60 connections, 40 of them sockets', () => {
  useReplica({ FAIRLINE_MAX_CONNECTIONS: '60', FAIRLINE_MAX_SOCKETS: '40' });

  test("a socket past a ticket's or the process's limit is told so, and seats come back", async () => {
    const [greedy, other] = [await queue.join(), await queue.join()];
    const attempts = await Promise.allSettled(Array.from({ length: 35 }, () => watch(replica, greedy)));
    watchers = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? attempt.value : []));
    expect(watchers).toHaveLength(32);
    await expect(watch(replica, greedy)).rejects.toMatchObject(UNAVAILABLE);

    while (watchers.length < 40) watchers.push(await watch(replica, other));
    await expect(watch(replica, other)).rejects.toMatchObject(UNAVAILABLE);
    expect(await queue.read(other)).toMatchObject({ rank: 2 });

    watchers.shift()?.close();
    watchers.push(await until(() => watch(replica, greedy)));
  });

  test('sockets that never say whose they are leave room for requests', async () => {
    const clients: RawClient[] = [];
    while (clients.length < 55) {
      const client = new RawClient(replica, UPGRADE);
      clients.push(client);
      await until(() => client.received !== '' || client.socket.destroyed, 5000);
    }
    expect(clients.at(-1)?.received).toContain('Too many sockets');
    await queue.join();
    for (const { socket } of clients) socket.destroy();
  });

  test('idle connections make way once all are taken', async () => {
    const clients = Array.from({ length: 70 }, () => new RawClient(replica, head('GET /healthz')));
    await until(() => replica.output().includes('FAIRLINE_MAX_CONNECTIONS'));
    const answered = () => send('GET', `${replica.url}/healthz`, { headers: { connection: 'close' } });
    expect(await until(answered)).toMatchObject({ status: 200 });
    for (const { socket } of clients) socket.destroy();
  });
});

describe('with a second of patience', () => {
  useReplica({ FAIRLINE_SLOW_CLIENT_SECONDS: '1' });

  test('a client that is slow to send gets 408', async () => {
    const join = `POST /v1/queues/${queue.name}/tickets`;
    const clients = ['', `${join} HTTP/1.1\r\nhost:`, `${head(join, 'content-length: 2')}{`].map(
      (text) => new RawClient(replica, text),
    );
    await Promise.all(clients.map(({ closed }) => closed));
    for (const { received } of clients) expect(received).toMatch(/^HTTP\/1.1 408/);
    expect(await queue.describe()).toMatchObject({ joined: 0 });
  });

  test('a client that never reads is cut off', async () => {
    const client = new RawClient(replica, head('GET /docs/swagger-ui-bundle.js').repeat(20));
    client.socket.pause();
    // Only a write shows a client that does not read that its connection has ended.
    await until(() => {
      client.socket.write('\r\n');
      return client.socket.destroyed;
    });
    expect(client.socket.errored).toMatchObject({ code: expect.stringMatching(/EPIPE|ECONNRESET/) });
  });

  test('a socket that keeps sending is cut off', async () => {
    const watcher = await watch(replica, await queue.join());
    for (let i = 0; i < 10; i++) watcher.socket.io.engine.send(`2["noise","${'x'.repeat(2000)}"]`);
    await until(() => watcher.socket.disconnected);
    expect(watcher.tickets).toHaveLength(1);
  });
});

describe('by default', () => {
  useReplica({});

  test('pipelining works within its bound, and costs only its own connection past it', async () => {
    const read = head(
      `GET /v1/queues/${queue.name}/ticket`,
      `authorization: Bearer ${(await queue.join()).token}`,
    );
    const waitsForRedis = head('GET /readyz');
    await new RawClient(replica, waitsForRedis.repeat(300)).closed;
    // More in all than may wait at once, so the count must come down again.
    const client = new RawClient(replica);
    for (let round = 0; round < 140; round++) {
      client.received = '';
      client.socket.write(read.repeat(32));
      while (client.received.split('HTTP/1.1 200').length <= 32) await once(client.socket, 'data');
    }
    expect(client.socket.destroyed).toBe(false);
    client.socket.destroy();
  });

  test("keys' unfinished bodies are bounded, without holding up the admin", async () => {
    const json = { name: 'kiosk', queues: null, scopes: ['join'] };
    const { body } = await send<{ token: string }>('POST', `${replica.url}/v1/admin/keys`, {
      token: ADMIN_TOKEN,
      json,
    });
    const large = head(
      `POST /v1/admin/queues/${queue.name}/tickets`,
      `authorization: Bearer ${body.token}`,
      `content-length: ${2 * 1024 * 1024}`,
    );
    const kiosk = new QueueApi(replica.url, queue.name, body.token);
    const clients = Array.from({ length: 33 }, () => new RawClient(replica, large));
    await until(() => clients.some(({ received }) => received.startsWith('HTTP/1.1 503')));
    await expect(kiosk.bulkJoin([{}])).rejects.toMatchObject(UNAVAILABLE);
    expect(await queue.bulkJoin([{}])).toHaveLength(1);

    for (const { socket } of clients) socket.destroy();
    expect(await until(() => kiosk.bulkJoin([{}]))).toHaveLength(1);
  });
});
