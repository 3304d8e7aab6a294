import { createServer } from 'node:http';
import { bodyOf, send } from '../support/api.ts';
import { freePort } from '../support/processes.ts';
import { ADMIN_TOKEN } from '../support/replica.ts';
import { PROXIES, type ProxyOptions, startProxy } from './proxies.ts';
import { admit, listen, PAGE_LOAD, useShop } from './shop.ts';

const MADE_UP = {
  'fairline-ticket-id': 'made-up',
  'fairline-user-id': 'made-up',
  fairline_user_id: 'made-up',
};

describe.each(PROXIES)('the shipped configuration for %s', (name) => {
  const shop = useShop(name);
  const waitingUrl = (path: string) =>
    `${shop.url}/_fairline/q/sale?return=${encodeURIComponent(shop.url + path)}`;
  const statuses = async (paths: string[], headers?: Record<string, string>) => {
    const replies = await Promise.all(paths.map((path) => shop.get(path, headers)));
    return replies.map(({ status }, index) => `${status} ${paths[index]}`);
  };

  test('sends a page load to wait, and tells a background request where to', async () => {
    const path = '/p.html?a=1&a=2&q=a%2Bb%20c%25';
    expect(await shop.get(path, PAGE_LOAD)).toMatchObject({
      status: 302,
      headers: { location: waitingUrl(path) },
    });

    const { status, headers, body } = await send('POST', shop.url + path, { json: { seat: 3 } });
    const direct = await send('GET', `${shop.replica.url}/v1/gate/sale/nginx`, {
      headers: { 'x-original-url': shop.url + path },
    });
    expect([status, headers['cache-control']]).toEqual([401, 'no-store']);
    expect(body).toEqual({ ...direct.body, waitingUrl: waitingUrl(path) });
    expect(shop.arrivals).toEqual([]);
  });

  test('carries the longest return address to the page, and drops a longer one', async () => {
    const path = '/p?'.padEnd(4096 - shop.url.length, '&');
    const { location = '' } = (await shop.get(path, PAGE_LOAD)).headers;
    expect(location).toBe(waitingUrl(path));
    expect((await shop.get(location.slice(shop.url.length), PAGE_LOAD)).status).toBeLessThan(400);
    expect((await shop.get(`${path}&`, PAGE_LOAD)).headers.location).toBe(waitingUrl('/'));
  });

  test("passes an admitted visitor's request on whole, with the gate's word on who it is", async () => {
    const { id, pass } = await admit(shop.queue, 'ann');
    const raw = 'x'.repeat(100_000);
    const reply = await send('POST', `${shop.url}/buy?a=%2F`, {
      raw,
      headers: { ...MADE_UP, 'fairline-pass': pass },
    });
    expect(reply.headers['set-cookie']).toHaveLength(2);
    expect(shop.arrivals).toMatchObject([
      { url: '/buy?a=%2F', body: raw, headers: { 'fairline-ticket-id': id, 'fairline-user-id': 'ann' } },
    ]);
  });

  test("leaves the site's own refusals and failures alone", async () => {
    const headers = { ...PAGE_LOAD, 'fairline-pass': (await admit(shop.queue)).pass };
    expect(await statuses(['/private', '/crash'], headers)).toEqual(['401 /private', '502 /crash']);
  });

  test("gives the site none of a client's made-up headers, on any kind of path", async () => {
    await shop.get('/buy', { ...MADE_UP, 'fairline-pass': (await admit(shop.queue)).pass });
    await shop.queue.update({ status: 'bypass' });
    for (const path of ['/buy', '/static/app.js', '/logout']) await shop.get(path, MADE_UP);
    expect(shop.arrivals).toHaveLength(4);
    expect(JSON.stringify(shop.arrivals)).not.toMatch(/made-up|\{http\./);
  });

  test('believes no client about its address or the address that it asked for', async () => {
    await shop.queue.update({ bypassRanges: ['203.0.113.0/24'] });
    const reply = await shop.get('/buy', {
      ...PAGE_LOAD,
      'x-forwarded-for': '203.0.113.7',
      'x-forwarded-host': 'other.example',
      'x-forwarded-uri': '/static/',
      'x-original-url': 'http://other.example/',
    });
    expect(reply.headers.location).toBe(waitingUrl('/buy'));
    await shop.queue.update({ bypassRanges: ['127.0.0.1'] });
    expect((await shop.get('/buy')).status).toBe(200);
  });

  test("keeps a client's own userIdHeader from the page", async () => {
    await shop.queue.update({ userIdHeader: 'X-User-Id' });
    const [cookie = ''] = (await shop.get('/_fairline/q/sale')).headers['set-cookie'] ?? [];
    const headers = { cookie: cookie.replace(/;.*/, ''), 'x-user-id': 'ann' };
    await shop.get('/_fairline/q/sale', headers);
    await shop.get(
      '/q/sale',
      { ...headers, cookie: 'fairline-key.'.padEnd(37, 'k') + '=1' },
      shop.replica.url,
    );
    // Only the request that went round the proxy was believed.
    expect((await shop.queue.list()).map(({ userId }) => userId)).toEqual([undefined, 'ann']);
  });

  test('lets the page tell a prefetch from a visitor', async () => {
    for (const header of ['sec-purpose', 'purpose']) {
      expect((await shop.get('/_fairline/q/sale', { [header]: 'prefetch' })).status).toBe(503);
    }
  });

  test('exempts static files and the payment callback', async () => {
    const paths = [
      '/static/app.js?v=../1',
      '/static/a%20b.png',
      '/payments/callback',
      '/payments/callback?id=1',
    ];
    expect(await statuses(paths)).toEqual(paths.map((path) => `200 ${path}`));
    await bodyOf(send('POST', `${shop.url}/payments/callback`, { raw: 'paid=1' }));
    expect(shop.arrivals.at(-1)?.body).toBe('paid=1');
  });

  test('gates what only looks exempt', async () => {
    const paths = [
      '/buy?x=/static/',
      '/static/../buy',
      '/static/%2e%2e/buy',
      '/static/.%2E/buy',
      '/static/..%2fbuy',
      '/static/%252e%252e/buy',
      '/static/..;/buy',
      '/static/..\\buy',
      '/buy/../static/app.js',
      '/buy/../logout',
      '/STATIC/app.js',
      '/static-buy',
      '/payments/callback/../../buy',
      '/payments/callbacks',
    ];
    expect(await statuses(paths)).toEqual(paths.map((path) => `401 ${path}`));
    expect(shop.arrivals).toEqual([]);
  });

  test("exposes the visitors' routes and no other, however the path is spelled", async () => {
    const open = ['/_fairline/v1/queues/sale', '/_fairline/.well-known/jwks.json'];
    expect(await statuses(open)).toEqual(open.map((path) => `200 ${path}`));

    const asked: string[] = [];
    await withStandIn(asked, 401, async (url) => {
      const targets = [
        'v1/admin/queues',
        'v1/gate/sale/finish',
        'admin',
        'metrics',
        'docs',
        'openapi.json',
        'gate',
      ];
      const prefixes = ['', '/', './', 'q/../', 'q/%2e%2e/', 'q/..%2f', 'q%2f..%2f', 'v1/queues/../../'];
      const paths = prefixes.flatMap((prefix) => targets.map((target) => `/_fairline/${prefix}${target}`));
      paths.push(
        '//_fairline/docs',
        '/_FAIRLINE/docs',
        '/_fairline/docs?/q/',
        '/_fairline/v1/%61dmin/queues',
      );
      for (const path of paths) await shop.get(path, { authorization: `Bearer ${ADMIN_TOKEN}` }, url);
      await shop.get('/_fairline/v1/admin/queues/..%2f..%2fqueues%2fsale', {}, url);
      await shop.get('/_fairline/q/sale', {}, url);
    });
    expect(asked).toContain('/q/sale');
    const allowed = /^\/(q\/sale|v1\/queues\/sale|v1\/gate\/sale\/(nginx|forward))$/;
    expect(asked.filter((path) => !allowed.test(path))).toEqual([]);
  });

  test('finishes the visit on logout, which needs no visit', async () => {
    const visitor = await admit(shop.queue);
    const headers = { 'fairline-pass': visitor.pass };
    expect((await shop.get('/buy', headers)).status).toBe(200);
    expect((await shop.get('/logout?next=/', headers)).status).toBe(200);
    expect((await shop.queue.ticket(visitor)).state).toBe('finished');
    expect(await statuses(['/buy', '/logout'], headers)).toEqual(['401 /buy', '200 /logout']);
  });

  test("gates the site's own WebSocket requests", async () => {
    const upgrade = { connection: 'Upgrade', upgrade: 'websocket' };
    expect((await shop.get('/live', upgrade)).status).toBe(401);
    await shop.get('/live', { ...upgrade, 'fairline-pass': (await admit(shop.queue)).pass });
    expect(shop.arrivals).toMatchObject([{ url: '/live', headers: { upgrade: 'websocket' } }]);
  });

  test('keeps its connection to the gate alive', async () => {
    const connections = await withStandIn([], 204, async (url) => {
      for (let count = 0; count < 20; count++) await bodyOf(send('GET', `${url}/buy`));
    });
    expect(connections).toBeLessThan(4);
  });

  test('lets a visitor log out while the visit cannot be finished', async () => {
    await withStandIn([], 503, async (url) => {
      expect((await shop.get('/logout', {}, url)).status).toBe(200);
    });
  });

  test('when closed and Fairline is unreachable, serves only exempt paths, logout and a page that retries', async () => {
    await withProxy({ fairlinePort: await freePort() }, async (url) => {
      for (const path of ['/buy', '/', '/_fairline/q/sale']) {
        expect(await shop.get(path, PAGE_LOAD, url)).toMatchObject({
          status: 503,
          headers: { refresh: '5' },
        });
      }
      for (const path of ['/static/app.js', '/logout']) await bodyOf(shop.get(path, {}, url));
    });
    expect(shop.arrivals.map(({ url }) => url)).toEqual(['/static/app.js', '/logout']);
  });

  test('when open and Fairline is unreachable, lets everyone in as nobody', async () => {
    await withProxy({ fairlinePort: await freePort(), outage: 'open' }, (url) =>
      bodyOf(send('POST', `${url}/buy?a=1`, { raw: 'seat=3', headers: MADE_UP })),
    );
    expect(shop.arrivals).toMatchObject([{ url: '/buy?a=1', body: 'seat=3' }]);
    expect(JSON.stringify(shop.arrivals)).not.toContain('made-up');
  });

  test('when open and Fairline is up, lets no oversized request in and sends none twice', async () => {
    await withProxy({ fairlinePort: shop.replica.port, outage: 'open' }, async (url) => {
      for (const size of [1, 15_000, 30_000, 900_000]) {
        // A proxy may hang up on a request that is still being written.
        await shop.get('/buy', { cookie: `a=${'x'.repeat(size)}` }, url).catch(() => undefined);
      }
      await shop.get(`/buy?${'é'.repeat(4000)}`, {}, url);
      expect(shop.arrivals).toEqual([]);
      const headers = { 'fairline-pass': (await admit(shop.queue)).pass };
      expect((await send('POST', `${url}/crash`, { headers })).status).toBe(502);
      expect(shop.arrivals).toHaveLength(1);
    });
  });

  async function withProxy(
    options: Pick<ProxyOptions, 'fairlinePort' | 'outage'>,
    use: (url: string) => Promise<unknown>,
  ) {
    const proxy = await startProxy(name, { port: await freePort(), sitePort: shop.sitePort, ...options });
    await use(proxy.url).finally(proxy.stop);
  }

  /** Puts a server that answers `status` in Fairline's place, notes the paths asked, and counts connections. */
  async function withStandIn(asked: string[], status: number, use: (url: string) => Promise<void>) {
    let connections = 0;
    const server = createServer(({ url = '' }, response) => {
      asked.push(url);
      response.writeHead(status).end();
    }).on('connection', () => connections++);
    await withProxy({ fairlinePort: await listen(server) }, use).finally(() => server.close());
    return connections;
  }
});
