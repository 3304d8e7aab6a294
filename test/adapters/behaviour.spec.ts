import { QueueApi } from '../support/api.ts';
import { type Replica, startReplica } from '../support/replica.ts';
import { until } from '../support/wait.ts';
import { ask, Guest, openScene, PAGE_LOAD, type Scene, type SceneOptions } from './scene.ts';
import { FRAMEWORKS, SITE_COOKIE } from './sites.ts';

const TARGET = '/p?a=1&a=2&q=a%2Bb%20c%25&k=%ED%95%9C&&flag&plus=a+b';
const MADE_UP = { 'Fairline-Ticket-Id': 'made-up', 'Fairline-User-Id': 'made-up' };

let replica: Replica;
beforeAll(async () => {
  replica = await startReplica();
});
afterAll(() => replica.stop());

/** One row of the table, run against every framework at once. */
function everywhere(name: string, body: (scene: Scene) => Promise<void>, options?: SceneOptions) {
  test.concurrent.each(FRAMEWORKS)(`%s ${name}`, async (framework) => {
    const scene = await openScene(replica.url, framework, options);
    await body(scene).finally(() => scene.close());
  });
}

async function passOf(queue: QueueApi, userId?: string) {
  const ticket = await (userId ? queue.redeem(await queue.invite({ userId })) : queue.join());
  return { id: ticket.id, headers: { 'fairline-pass': String((await queue.read(ticket)).pass) } };
}

everywhere(
  'redirects a page load, and tells a background request or a form where to wait',
  async ({ get, site, waitingUrl }) => {
    expect(await get(TARGET, PAGE_LOAD)).toMatchObject({
      status: 302,
      location: waitingUrl(TARGET),
      headers: { 'cache-control': 'no-store' },
    });
    const referer = `${site.url}/cart`;
    expect(await get('/api', { referer })).toMatchObject({
      status: 401,
      json: { code: 'unauthorized', waitingUrl: waitingUrl('/cart') },
    });
    expect((await get('/buy', { ...PAGE_LOAD, referer }, {})).location).toBe(waitingUrl('/cart'));
    expect((await get('/api', { referer: `${site.url}0/` })).json.waitingUrl).toBe(waitingUrl('/api'));
  },
);

everywhere(
  "swaps a code once for its cookie, beside the site's own, and restores the address",
  async ({ site, waitingUrl }) => {
    const guest = new Guest();
    const { location: withCode } = await guest.load(site.url + TARGET, /fairline_code=/);
    const swap = await guest.load(withCode, /./);
    expect(swap.headers['set-cookie']).toEqual([
      SITE_COOKIE,
      expect.stringMatching(/^fairline.*HttpOnly; SameSite=Lax$/),
    ]);
    expect((await guest.load(swap.location)).status).toBe(200);
    expect(guest.hops.at(-1)).toBe(site.url + TARGET);

    expect((await guest.load(withCode, /./)).location).toBe(site.url + TARGET);
    for (const spent of [
      withCode,
      ...['', 'x', 'x'.repeat(500)].map((code) => `${site.url}${TARGET}&fairline_code=${code}`),
    ])
      expect((await ask(spent, PAGE_LOAD)).location).toBe(waitingUrl(TARGET));
  },
);

everywhere(
  'tells a browser that drops its cookie, but not one with an old marker',
  async ({ site, get, queue, waitingUrl }) => {
    const reply = await new Guest(site.url).load(site.url + TARGET);
    expect(reply).toMatchObject({ status: 403, text: expect.stringContaining('Cookies are blocked') });
    expect((await queue.describe()).joined).toBe(1);
    expect((await get(`/p?fairline_cookie=${Date.now() - 60_000}`, PAGE_LOAD)).location).toBe(
      waitingUrl('/p'),
    );
  },
);

everywhere(
  'takes a pass, keeps the body, and names the visitor whatever the client claims',
  async ({ get, queue }) => {
    const { id, headers } = await passOf(queue, '김 a\r\n');
    const named = await get('/buy', { ...headers, ...MADE_UP }, { seat: 3 });
    expect(named.json).toMatchObject({ ticketId: id, userId: encodeURI('김 a\r\n'), body: { seat: 3 } });
    const anonymous = await get('/buy', { ...(await passOf(queue)).headers, ...MADE_UP });
    const exempt = await get('/health', MADE_UP);
    for (const reply of [named, anonymous, exempt]) {
      expect(reply.status).toBe(200);
      expect(reply.text).not.toContain('made-up');
    }
    expect((await get('/buy', MADE_UP)).status).toBe(401);
  },
);

everywhere('refuses forgeries without showing them to Fairline', async ({ get, queue, link }) => {
  const other = new QueueApi(replica.url);
  await other.create({ capacity: 1 });
  const foreign = (await passOf(other)).headers['fairline-pass'];
  await other.destroy();
  const [head, claims] = (await passOf(queue)).headers['fairline-pass'].split('.');
  const encode = (header: object) => Buffer.from(JSON.stringify(header)).toString('base64url');
  const signature = foreign.split('.')[2];
  const forgeries = [
    foreign,
    (await queue.join()).token,
    `${head}.${claims}.${signature}`,
    `${encode({ alg: 'none' })}.${claims}.`,
    ...Array.from(
      { length: 20 },
      (_, kid) => `${encode({ alg: 'ES256', kid: `k${kid}` })}.${claims}.${signature}`,
    ),
  ];
  const startedAt = Date.now();
  for (const forged of forgeries)
    expect(
      (await get('/', { 'fairline-pass': forged, cookie: `fairline-site.${queue.name}=${forged}` })).status,
    ).toBe(401);
  const seconds = (Date.now() - startedAt) / 1000;
  expect(link.requests('POST').length).toBeLessThanOrEqual(1 + seconds);
  expect(link.requests('GET').length).toBeLessThanOrEqual(1 + seconds / 5);
});

everywhere('exempts the listed paths and nothing that only looks like them', async ({ get }) => {
  const open = ['/static/app.css', '/static/a/b.js?v=1', '/health?x=../'];
  const gated = [
    '/buy?x=/static/',
    '/static/../buy',
    '/static/%2e%2e/buy',
    '/static/.%2E/buy',
    '/static/..%2fbuy',
    '/static/..\\buy',
    '/staticky',
    '/health/x',
    '//static/x',
  ];
  const statuses = await Promise.all(
    [...open, ...gated].map(async (target) => [target, (await get(target)).status]),
  );
  expect(statuses).toEqual([...open.map((target) => [target, 200]), ...gated.map((target) => [target, 401])]);
});

everywhere('ends a visit at checkout, at once', async (scene) => {
  const visitor = await scene.enter();
  expect((await scene.get('/checkout', visitor.headers)).json.finished).toBe(true);
  expect((await scene.queue.ticket(visitor)).state).toBe('finished');
  expect((await scene.get('/', visitor.headers)).status).toBe(401);
});

everywhere(
  'renews an active visit, and refuses it once it is removed',
  async (scene) => {
    const { get, queue } = scene;
    const visitor = await scene.enter();
    const { expiresAt } = await queue.ticket(visitor);
    await until(
      async () =>
        (await get('/', visitor.headers)).status === 200 &&
        String((await queue.ticket(visitor)).expiresAt) > String(expiresAt),
    );
    await queue.remove(visitor);
    await until(async () => (await get('/', visitor.headers)).status === 401);
  },
  { settings: { visitSeconds: 15 } },
);

everywhere(
  'lets everyone through a bypass, until it ends',
  async ({ get, queue, site }) => {
    expect((await get('/api')).status).toBe(200);
    const guest = new Guest();
    expect((await guest.load(`${site.url}/`)).status).toBe(200);
    expect((await queue.describe()).joined).toBe(0);
    await queue.update({ status: 'open' });
    await until(async () => (await get('/api')).status === 401);
  },
  { settings: { status: 'bypass' } },
);

everywhere('keeps people inside while Fairline is unreachable, and has newcomers retry', async (scene) => {
  const { get, link, errors } = scene;
  const visitor = await scene.enter();
  link.fault = () => 'lose-reply';
  await until(async () => (await get('/', visitor.headers)) && errors.length > 0);
  expect((await get('/', visitor.headers)).json.ticketId).toBe(visitor.id);
  expect(await get('/', PAGE_LOAD)).toMatchObject({
    status: 503,
    headers: { refresh: '5' },
    text: expect.stringContaining('tries again'),
  });
  expect(await get('/api')).toMatchObject({ status: 503, json: { code: 'unavailable' } });
  expect(errors[0]?.code).toBe('unreachable');
  link.fault = () => undefined;
  await until(async () => (await get('/', PAGE_LOAD)).status === 302);
});

everywhere(
  'opens to newcomers in an outage if the site chose so',
  async ({ get, link }) => {
    link.fault = () => ({ status: 502 });
    const reply = await get('/', MADE_UP);
    expect(reply.status).toBe(200);
    expect(reply.text).not.toContain('made-up');
  },
  { gate: { whenUnreachable: 'open' } },
);

everywhere(
  'never opens for a mistyped queue',
  async ({ get }) => {
    expect((await get('/')).status).toBe(500);
  },
  { gate: { whenUnreachable: 'open', queue: 'no-such-queue' } },
);
