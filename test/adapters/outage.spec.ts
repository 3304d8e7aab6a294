import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Gate } from '#gate';
import { type PrivateRedis, startRedis } from '../support/redis.ts';
import { type Replica, SECRET, startReplica } from '../support/replica.ts';
import { until } from '../support/wait.ts';
import { Guest, openScene, PAGE_LOAD, type Scene, type SceneOptions } from './scene.ts';

const REQUEST = { method: 'GET', origin: 'https://shop.example', target: '/', header: () => undefined };

let redis: PrivateRedis;
let replica: Replica;
const scenes: Scene[] = [];

async function open(options?: SceneOptions) {
  const scene = await openScene(replica.url, 'Express', options);
  scenes.push(scene);
  return scene;
}

beforeAll(async () => {
  redis = await startRedis();
  replica = await startReplica({ redisUrl: redis.url });
});
afterEach(() => Promise.all(scenes.splice(0).map((scene) => scene.close())));
afterAll(async () => {
  await replica.stop();
  await redis.stop();
});

test('an outage ends a visit at its hard end, and revives none that had ended', async () => {
  const scene = await open();
  const { get, queue, link } = scene;
  const [removed, finishing] = [await scene.enter(), await scene.enter()];
  await queue.remove(removed);
  await until(async () => (await get('/', removed.headers)).status === 401);
  await queue.update({ visitSeconds: 5, maxVisitSeconds: 5 });
  const inside = await scene.enter();
  const endsAtMs = Date.parse(String((await queue.ticket(inside)).expiresAt));
  link.fault = () => ({ status: 502 });

  expect((await get('/', removed.headers)).status).toBe(503);
  expect((await get('/checkout', finishing.headers)).json.finished).toBe(false);
  expect((await get('/', finishing.headers)).status).toBe(503);
  await until(async () => (await get('/', inside.headers)).status === 503);
  expect(Date.now()).toBeGreaterThan(endsAtMs - 1000);
});

test('a burst of requests by one visitor shares its checks', async () => {
  const scene = await open();
  const visitor = await scene.enter();
  const [before, startedAt] = [scene.link.seen.length, Date.now()];
  const replies = await Promise.all(Array.from({ length: 50 }, () => scene.get('/', visitor.headers)));
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200]));
  expect(scene.link.seen.length - before).toBeLessThanOrEqual(1 + (Date.now() - startedAt) / 2000);
});

test('behind a TLS proxy, siteUrl makes the addresses and a Secure cookie', async () => {
  const siteUrl = 'https://shop.example';
  const { site, get } = await open({ gate: { siteUrl }, settings: { allowedOrigins: [siteUrl] } });
  const { location } = await new Guest().load(`${site.url}/p`, /^https:/);
  expect(location).toMatch(/^https:\/\/shop\.example\/p\?fairline_code=/);
  expect((await get(location.slice(siteUrl.length))).headers['set-cookie']?.[1]).toContain('; Secure');
});

test('a Fairline that never answers is given up on, and a wrong address is named', async () => {
  const server = createServer(({ url }, response) => url?.startsWith('/wrong') && response.end('Hello'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const onError = jest.fn();
  try {
    const silent = await new Gate({ url, queue: 'sale', timeoutMs: 50, onError }).decide(REQUEST);
    expect(silent).toMatchObject({ allowed: false, reply: { status: 503 } });
    expect(onError.mock.calls).toEqual([[expect.objectContaining({ code: 'unreachable' })]]);
    const wrong = new Gate({
      url: `${url}/wrong`,
      queue: 'sale',
      whenUnreachable: 'open',
      timeoutMs: 20_000,
    });
    await expect(wrong.decide(REQUEST)).rejects.toThrow('That is not Fairline');
  } finally {
    server.close().closeAllConnections();
  }
});

test('a new signing key is learned at once, and visits of the old one go on', async () => {
  const scene = await open();
  const before = await scene.enter();
  await replica.stop();
  const env = { FAIRLINE_SECRET: `new-${SECRET},${SECRET}` };
  replica = await startReplica({ redisUrl: redis.url, port: replica.port, env });
  await scene.enter();
  expect((await scene.get('/', before.headers)).json.ticketId).toBe(before.id);
});

test('with Redis down people stay inside, and even an open gate lets nobody new in', async () => {
  const scene = await open({ gate: { whenUnreachable: 'open' } });
  const visitor = await scene.enter();
  await redis.kill();
  const checks = () => scene.link.requests('POST', '/check').length;
  const before = checks();
  const statuses = new Set();
  await until(
    async () => statuses.add((await scene.get('/', visitor.headers)).status) && checks() > before + 1,
  );
  expect(statuses).toEqual(new Set([200]));
  expect((await scene.get('/', PAGE_LOAD)).location).toBe(scene.waitingUrl('/'));
});
