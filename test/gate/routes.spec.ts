import type { GateVerdict, Problem } from '#protocol';
import { bodyOf, QueueApi, send } from '../support/api.ts';
import { testRedis } from '../support/redis.ts';
import { type Replica, startReplica } from '../support/replica.ts';
import { visitCookie } from '../support/visit-cookie.ts';
import { until } from '../support/wait.ts';
import { admit, PAGE_LOAD } from './shop.ts';

const ORIGINAL = { 'x-original-url': 'https://shop.example/buy?a=%2B' };
const FORWARDED = {
  'x-forwarded-proto': 'https',
  'x-forwarded-host': 'other.example:8443',
  'x-forwarded-uri': '/seats',
};

let redis: Awaited<ReturnType<typeof testRedis>>;
let replica: Replica;
let wary: Replica;
let queue: QueueApi;

beforeAll(async () => {
  redis = await testRedis();
  [replica, wary] = await Promise.all([
    startReplica({ redisUrl: redis.url, env: { FAIRLINE_PUBLIC_URL: 'https://shop.example/_fairline' } }),
    startReplica({ redisUrl: redis.url, env: { FAIRLINE_TRUST_PROXY: '192.0.2.1' } }),
  ]);
});
beforeEach(async () => {
  queue = new QueueApi(replica.url);
  await queue.create();
});
afterEach(() => queue.destroy());
afterAll(async () => {
  await Promise.all([replica.stop(), wary.stop()]);
  await redis.stop();
});

function ask(route: string, headers: Record<string, string>, { url, name } = queue) {
  return send<Problem & { waitingUrl?: string }>('GET', `${url}/v1/gate/${name}/${route}`, { headers });
}

async function statusFor(headers: Record<string, string>) {
  return (await ask('nginx', { ...ORIGINAL, ...headers })).status;
}

function returnOf({ headers }: Awaited<ReturnType<typeof ask>>) {
  return new URL(headers.location ?? '').searchParams.get('return');
}

async function cookiesFor(pass: string) {
  return { cookie: `a=1; ${await visitCookie(queue.name, pass)}; b=%` };
}

describe('a refusal', () => {
  test("is a 401 for nginx, with the page on the visitor's host", async () => {
    const waitingUrl = `https://shop.example/_fairline/q/${queue.name}?return=https%3A%2F%2Fshop.example%2Fbuy%3Fa%3D%252B`;
    expect(await ask('nginx', { ...ORIGINAL, ...PAGE_LOAD })).toMatchObject({
      status: 401,
      headers: { location: waitingUrl, 'fairline-page-load': 'true', 'cache-control': 'no-store' },
      body: { code: 'unauthorized', waitingUrl },
    });
  });

  test.each([
    [PAGE_LOAD, 302],
    [{ accept: 'text/html,*/*' }, 302],
    [{ accept: 'text/html', 'sec-fetch-mode': 'cors' }, 401],
    [{ accept: '*/*' }, 401],
  ])('to a forward request with %j is a %d', async (headers, status) => {
    expect((await ask('forward', { ...FORWARDED, ...headers })).status).toBe(status);
  });

  test("reads only its own dialect's headers", async () => {
    const both = { ...ORIGINAL, ...FORWARDED };
    expect(returnOf(await ask('nginx', both))).toBe('https://shop.example/buy?a=%2B');
    expect(returnOf(await ask('forward', both))).toBe('https://other.example:8443/seats');
    expect((await ask('nginx', FORWARDED)).body.detail).toContain('X-Original-URL');
    expect((await ask('forward', ORIGINAL)).body.detail).toContain('X-Forwarded-Uri');
  });

  test.each(['/buy', 'javascript:alert(1)', `https://${'a'.repeat(256)}/`])(
    'becomes a 400 when the address is %.20s',
    async (url) => expect(await statusFor({ 'x-original-url': url })).toBe(400),
  );

  test('becomes a 400 when the bytes of its host spell no name', async () => {
    expect(await statusFor({ 'x-original-url': 'https://shop\xe9.example/' })).toBe(400);
  });

  test('keeps the bytes of an address that was sent unencoded', async () => {
    const url = Buffer.from('https://shop.example/?k=한').toString('latin1');
    expect(returnOf(await ask('nginx', { 'x-original-url': url }))).toBe('https://shop.example/?k=%ED%95%9C');
  });

  test('returns the sender of a form to its page, if that is on the same site', async () => {
    const post = (referer: string) => ask('nginx', { ...ORIGINAL, 'x-original-method': 'POST', referer });
    expect(returnOf(await post('https://shop.example/cart'))).toBe('https://shop.example/cart');
    expect(returnOf(await post('https://shop.example.net/'))).toBe(ORIGINAL['x-original-url']);
  });
});

describe('a credential', () => {
  test('names its ticket and user, whose id stays text', async () => {
    const userId = '김 100%\r\nSet-Cookie: a=😀';
    const { id, pass } = await admit(queue, userId);
    for (const credential of [{ 'fairline-pass': pass }, await cookiesFor(pass)]) {
      const { status, headers } = await ask('forward', credential);
      expect([status, headers['fairline-ticket-id'], headers['set-cookie']]).toEqual([204, id, undefined]);
      expect(decodeURIComponent(headers['fairline-user-id'] as string)).toBe(userId);
    }
  });

  test('in a cookie still counts beside a bad pass', async () => {
    const cookie = await cookiesFor((await admit(queue)).pass);
    expect(await statusFor({ ...cookie, 'fairline-pass': 'stale' })).toBe(204);
  });

  test('opens no other queue, even just after it has opened its own', async () => {
    const headers = { ...ORIGINAL, 'fairline-pass': (await admit(queue)).pass };
    const other = new QueueApi(replica.url);
    await other.create();
    expect([(await ask('nginx', headers)).status, (await ask('nginx', headers, other)).status]).toEqual([
      204, 401,
    ]);
    await other.destroy();
  });

  test('opens nothing once its queue is deleted and made again', async () => {
    const { pass } = await admit(queue);
    await queue.destroy();
    await queue.create();
    await admit(queue);
    expect(await statusFor({ 'fairline-pass': pass })).toBe(401);
    expect(await statusFor(await cookiesFor(pass))).toBe(401);
  });

  test('opens nothing while its ticket is back in line', async () => {
    const visitor = await admit(queue);
    const cookie = await cookiesFor(visitor.pass);
    await queue.act('requeue', visitor);
    expect(await statusFor(cookie)).toBe(401);
    await queue.act('admit', visitor);
    expect(await statusFor(cookie)).toBe(204);
  });

  test('is finished once, however often it is asked', async () => {
    await queue.update({ capacity: 1 });
    const cookie = await cookiesFor((await admit(queue)).pass);
    await queue.fill(2);
    for (const headers of [cookie, cookie, {}]) expect((await ask('finish', headers)).status).toBe(204);
    expect(await statusFor(cookie)).toBe(401);
    await until(async () => (await queue.describe()).counts.admitted > 0);
    expect((await queue.describe()).counts).toMatchObject({ finished: 1, admitted: 1, waiting: 1 });
  });
});

describe('a bypass', () => {
  test('lets everyone through as nobody, from the moment it is set until it is lifted', async () => {
    await queue.update({ status: 'bypass' });
    expect(await ask('nginx', ORIGINAL)).toMatchObject({
      status: 204,
      headers: { 'fairline-ticket-id': '', 'fairline-user-id': '' },
    });
    await queue.update({ status: 'open' });
    expect(await statusFor({})).toBe(401);
  });

  test.each([
    ['203.0.113.9', 204],
    ['::ffff:203.0.113.9', 204],
    ['2001:db8::7', 204],
    ['203.0.114.9', 401],
    ['203.0.113.9, 198.51.100.1', 401],
    ['unknown', 401],
  ])('by range answers a visitor from %s with %d', async (address, status) => {
    await queue.update({ bypassRanges: ['203.0.113.0/24', '2001:db8::/32'] });
    expect(await statusFor({ 'x-forwarded-for': address })).toBe(status);
  });

  test('by range is not given to the visitors of a site whose server is in the range', async () => {
    await queue.update({ bypassRanges: ['127.0.0.1'] });
    const verdict = await bodyOf(queue.visitor<GateVerdict>('POST', '/visit/check', { json: {} }));
    expect(verdict).toEqual({ allowed: false });
  });
});

test.each(['nginx', 'forward', 'finish'])('%s refuses a caller that is no trusted proxy', async (route) => {
  const visitor = await admit(queue);
  const headers = { 'fairline-pass': visitor.pass, 'x-forwarded-for': '192.0.2.1' };
  const { status, body } = await ask(route, headers, queue.via(wary));
  expect([status, body.detail]).toEqual([401, expect.stringContaining('FAIRLINE_TRUST_PROXY')]);
  expect((await queue.ticket(visitor)).state).toBe('admitted');
});

test('a mistyped queue or route lets nobody in', async () => {
  expect((await ask('nginx', ORIGINAL, new QueueApi(replica.url, 'sael'))).body.code).toBe('queue_not_found');
  for (const route of ['', 'ngnix', 'nginx/x']) expect((await ask(route, ORIGINAL)).status).toBe(404);
});

test('a code that was never issued is refused', async () => {
  const { status, body } = await queue.visitor('POST', '/visit/redeem', { json: { code: 'made-up' } });
  expect([status, body.code]).toEqual([401, 'unauthorized']);
});

test.each([
  ['allowedOrigins', 'https://shop.example'],
  ['allowedOrigins', ['shop.example']],
  ['allowedOrigins', ['https://*.shop.example']],
  ['allowedOrigins', ['https://shop.example/buy']],
  ['inviteUrl', 'javascript:alert(1)'],
  ['userIdHeader', 'X-User: 1'],
  ['bypassRanges', ['10.1']],
  ['bypassRanges', ['10.0.0.0/33']],
  ['logo', 'https://shop.example/logo.png'],
  ['color', 'red;}'],
])('the setting %s refuses %j by name', async (setting, value) => {
  const { status, body } = await queue.admin('PATCH', '', { json: { [setting]: value } });
  expect([status, body.detail]).toEqual([400, expect.stringContaining(setting)]);
});
