import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bodyOf, QueueApi, send } from '../support/api.ts';
import { program } from '../support/programs.ts';
import { type PrivateRedis, startRedis } from '../support/redis.ts';
import { ADMIN_TOKEN, PROJECT_ROOT, type Replica, startReplica } from '../support/replica.ts';
import { useStores } from '../support/store.ts';
import { until } from '../support/wait.ts';
import { watch } from '../support/watcher.ts';
import { admin, makeKey } from './admin-api.ts';

let redis: PrivateRedis;
let first: Replica;
let second: Replica;
afterAll(() => Promise.all([first.stop(), second.stop()]));
const { setClock, settableClock } = useStores(async () => (redis = await startRedis()));
beforeAll(async () => {
  const start = () => startReplica({ redisUrl: redis.url, lua: { 'lib/clock.lua': settableClock } });
  [first, second] = await Promise.all([start(), start()]);
  await program('promtool');
}, 300_000);

const request = (replica: Replica, token = ADMIN_TOKEN) =>
  send<string>('GET', `${replica.url}/metrics`, { token });

/** Each sample's value by its name and labels. */
async function scrape(replica: Replica, token?: string): Promise<Record<string, number>> {
  const samples = (await bodyOf(request(replica, token))).matchAll(/^(\w\S*) (\S+)$/gm);
  return Object.fromEntries([...samples].map(([, series = '', value]) => [series, Number(value)]));
}

async function promtool(args: string[], input?: string) {
  const { path, env } = await program('promtool');
  const { status, stdout, stderr } = spawnSync(path, args, {
    env,
    input,
    cwd: PROJECT_ROOT,
    encoding: 'utf8',
  });
  expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: stdout + stderr });
}

test("a queue's counts, flow and waits are right, and the same on every replica", async () => {
  const startMs = Date.now();
  await setClock(startMs);
  const queue = new QueueApi(first.url, 'sale');
  await queue.create();
  const tickets = await queue.fill(10);
  await setClock(startMs + 2048);
  await queue.drain(2);
  await setClock(startMs + 30_000);
  await queue.via(second).drain(1);
  for (const ticket of tickets.slice(-1)) await queue.leave(ticket);

  for (const replica of [first, second]) {
    expect(await scrape(replica)).toMatchObject({
      fairline_redis_up: 1,
      'fairline_queue_tickets{queue="sale",state="waiting"}': 6,
      'fairline_queue_tickets{queue="sale",state="admitted"}': 3,
      'fairline_queue_joined_total{queue="sale"}': 10,
      'fairline_queue_admitted_total{queue="sale"}': 3,
      'fairline_queue_ended_total{queue="sale",state="left"}': 1,
      'fairline_queue_wait_seconds_bucket{queue="sale",le="1.024"}': 0,
      'fairline_queue_wait_seconds_bucket{queue="sale",le="2.048"}': 2,
      'fairline_queue_wait_seconds_bucket{queue="sale",le="16.384"}': 2,
      'fairline_queue_wait_seconds_bucket{queue="sale",le="32.768"}': 3,
      'fairline_queue_wait_seconds_sum{queue="sale"}': 34.096,
      'fairline_queue_gave_up_after_seconds_sum{queue="sale"}': 30,
      'fairline_queue_info{queue="sale",status="open",admission="manual"}': 1,
    });
  }
});

test('a replica counts its own requests, batches and sockets, and takes no label from a visitor', async () => {
  const queue = new QueueApi(first.url);
  await queue.create();
  const before = await scrape(first);
  const tickets = await Promise.all([queue.join(), queue.join(), queue.join()]);
  await queue.read(tickets[0]);
  await queue.describe();
  const headers = { 'x-original-url': 'https://shop.example/made-up' };
  await send('GET', `${first.url}/v1/gate/${queue.name}/nginx`, { headers });
  await new QueueApi(first.url, 'made-up').visitor('POST', '/tickets');
  await send('GET', `${first.url}/made-up`);
  await send('GET', `${first.url}/healthz`);
  const watcher = await watch(first, tickets[0]);

  const after = await scrape(first).finally(() => watcher.close());
  const growth = Object.entries(after).map(([series, value]) => [series, value - (before[series] ?? NaN)]);
  expect(Object.fromEntries(growth)).toMatchObject({
    'fairline_request_duration_seconds_count{route="join"}': 4,
    'fairline_request_duration_seconds_bucket{route="join",le="10"}': 4,
    'fairline_request_duration_seconds_count{route="read"}': 1,
    'fairline_request_duration_seconds_count{route="gate"}': 1,
    'fairline_request_duration_seconds_count{route="admin"}': 2,
    'fairline_request_duration_seconds_count{route="other"}': 1,
    'fairline_request_errors_total{code="queue_not_found"}': 1,
    'fairline_request_errors_total{code="not_found"}': 1,
    'fairline_batch_size_sum{kind="join"}': 3,
    fairline_sockets: 1,
  });
  expect(after['fairline_request_duration_seconds_sum{route="admin"}']).toBeGreaterThan(0);
  expect(Object.keys(after)).toEqual(Object.keys(before));
  await until(async () => (await scrape(first)).fairline_sockets === 0);
});

test('a stall shows as event-loop lag', async () => {
  const lagSeconds = async () => (await scrape(second)).fairline_event_loop_lag_seconds_sum ?? NaN;
  const before = await lagSeconds();
  process.kill(second.pid, 'SIGSTOP');
  setTimeout(() => process.kill(second.pid, 'SIGCONT'), 500);
  await until(async () => (await lagSeconds()) - before > 0.35, 5000);
});

test('a key sees only its own queues', async () => {
  for (const name of ['mine', 'theirs']) await new QueueApi(first.url, name).create();
  const { token } = await makeKey(first, ['read'], ['mine']);
  const { body } = await request(second, token);
  expect(new Set(body.match(/queue="[^"]*"/g))).toEqual(new Set(['queue="mine"']));
});

test('promtool accepts a scrape and the rules, and the docs name the metrics that exist', async () => {
  const opensAt = new Date(Date.now() + 3_600_000).toISOString();
  await new QueueApi(first.url).create({ capacity: 5, opensAt });
  const { body, headers } = await request(first);
  expect(headers['content-type']).toBe('text/plain; version=0.0.4; charset=utf-8');
  await promtool(['check', 'metrics'], body);
  await promtool(['check', 'rules', 'docs/alerts.yml']);
  await promtool(['test', 'rules', 'test/console/alerts.test.yml']);

  const namedIn = (file: string) =>
    readFileSync(join(PROJECT_ROOT, file), 'utf8').match(/\bfairline_\w+/g) ?? [];
  const sampled: string[] = body.match(/^\w+/gm) ?? [];
  const families: string[] = body.match(/(?<=^# TYPE )\w+/gm) ?? [];
  expect(namedIn('docs/alerts.yml').length).toBeGreaterThan(5);
  expect(namedIn('docs/alerts.yml').filter((name) => !sampled.includes(name))).toEqual([]);
  expect(new Set(namedIn('docs/metrics.md').map((name) => name.replace(/_bucket$/, '')))).toEqual(
    new Set(families),
  );
});

test('while Redis is down, the admin and a key that has scraped still get an answer', async () => {
  const key = () => makeKey(first, ['read'], null);
  const [scraper, revoked, unseen] = await Promise.all([key(), key(), key()]);
  for (const { token } of [scraper, revoked]) await scrape(first, token);
  await admin(second, 'DELETE', `/keys/${revoked.id}`);
  expect((await request(first, revoked.token)).status).toBe(401);

  await redis.kill();
  try {
    for (const token of [ADMIN_TOKEN, scraper.token]) {
      const samples = await scrape(first, token);
      expect(samples.fairline_redis_up).toBe(0);
      expect(samples['fairline_redis_errors_total{reason="UNREACHABLE"}']).toBeGreaterThan(0);
      expect(Object.keys(samples).join()).not.toContain('queue=');
    }
    await promtool(['check', 'metrics'], await bodyOf(request(first)));
    for (const { token } of [revoked, unseen]) expect((await request(first, token)).status).toBe(503);
    expect((await admin(first, 'GET', '/caller', { token: scraper.token })).status).toBe(503);
  } finally {
    await redis.restart();
  }
  await until(async () => (await scrape(first)).fairline_redis_up === 1);
});
