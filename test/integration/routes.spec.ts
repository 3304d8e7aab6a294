import { bodyOf, send } from '../support/api.ts';
import { ADMIN_TOKEN } from '../support/replica.ts';
import { useDeployment } from './deployment.ts';

const deployment = useDeployment();

/** A route that is not named here must refuse everyone but an admin. */
const PUBLIC_ROUTES = [
  'GET /healthz',
  'GET /readyz',
  'GET /v1/queues/{queue}/board',
  ...['nginx', 'forward', 'finish'].map((name) => `GET /v1/gate/{queue}/${name}`),
  ...['redeem', 'check', 'finish'].map((name) => `POST /v1/queues/{queue}/visit/${name}`),
  'GET /.well-known/jwks.json',
  'GET /v1/queues/{queue}',
  'POST /v1/queues/{queue}/tickets',
];
const HOLDER_ROUTES = [
  'GET /v1/queues/{queue}/ticket',
  'DELETE /v1/queues/{queue}/ticket',
  'POST /v1/queues/{queue}/ticket/renew',
];
const QUEUE = '/v1/admin/queues/{queue}';
const ADMIN_ROUTES = [
  'GET /v1/admin/queues',
  ...['GET', 'PUT', 'PATCH', 'DELETE'].map((method) => `${method} ${QUEUE}`),
  ...['drain', 'clear', 'tickets', 'audit', 'invites'].map((action) => `POST ${QUEUE}/${action}`),
  ...['admit', 'requeue', 'finish', 'renew'].map((action) => `POST ${QUEUE}/tickets/{id}/${action}`),
  `GET ${QUEUE}/invite-key`,
  `GET ${QUEUE}/tickets`,
  `GET ${QUEUE}/tickets/{id}`,
  `DELETE ${QUEUE}/tickets/{id}`,
];

interface OpenApi {
  openapi: string;
  paths: Record<string, Record<string, { summary?: string; security?: unknown[] }>>;
}

const get = <T>(path: string) => send<T>('GET', deployment.replica(0).url + path);

async function documentedRoutes() {
  const { paths } = await bodyOf(get<OpenApi>('/openapi.json'));
  return Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([verb, operation]) => {
      const method = verb.toUpperCase();
      return { method, path, name: `${method} ${path}`, ...operation };
    }),
  );
}

describe('access', () => {
  test("every route but the public ones refuses no token, a wrong token and a visitor's token", async () => {
    const queue = await deployment.queue();
    const ticket = await queue.join();
    const before = await queue.describe();
    const closed = (await documentedRoutes()).filter(({ name }) => !PUBLIC_ROUTES.includes(name));
    expect(closed.map(({ name }) => name)).toEqual(
      expect.arrayContaining([...ADMIN_ROUTES, ...HOLDER_ROUTES]),
    );

    for (const { method, path, name } of closed) {
      const url = queue.url + path.replace('{queue}', queue.name).replace('{id}', ticket.id);
      const otherRole = HOLDER_ROUTES.includes(name) ? ADMIN_TOKEN : ticket.token;
      for (const token of [undefined, '', ADMIN_TOKEN.slice(0, -1), `${ADMIN_TOKEN}x`, otherRole]) {
        const { status, body, headers } = await send(method, url, { token });
        expect({ name, token, status, code: body.code }).toEqual({
          name,
          token,
          status: 401,
          code: 'unauthorized',
        });
        expect(headers['www-authenticate']).toMatch(/^Bearer/);
      }
    }
    expect(await queue.describe()).toEqual(before);
  });

  test('another spelling of an admin path is closed too', async () => {
    for (const path of ['/v1/admin/queues/', '/v1/%61dmin/queues', '/v1//admin/queues', '/V1/ADMIN/queues']) {
      expect([401, 404]).toContain((await get(path)).status);
    }
    expect((await send('HEAD', `${deployment.replica(0).url}/v1/admin/queues`)).status).toBe(401);
  });
});

describe('other origins', () => {
  const origin = 'https://shop.example';
  const preflight = (method: string) => ({
    headers: {
      origin,
      'access-control-request-method': method,
      'access-control-request-headers': 'authorization,content-type,idempotency-key',
    },
  });

  test.each([
    ['POST', '/tickets'],
    ['GET', '/ticket'],
    ['DELETE', '/ticket'],
    ['POST', '/ticket/renew'],
  ])('may send %s %s with its headers', async (method, path) => {
    const { status, headers } = await (await deployment.queue()).visitor('OPTIONS', path, preflight(method));
    expect([status, headers['access-control-allow-origin']]).toEqual([204, '*']);
    expect(headers['access-control-allow-methods']).toContain(method);
    for (const name of [/authorization/i, /content-type/i, /idempotency-key/i]) {
      expect(headers['access-control-allow-headers']).toMatch(name);
    }
  });

  test('may read every visitor reply, refusals and Retry-After included, with no cookies', async () => {
    const queue = await deployment.queue({ joinsPerMinutePerIp: 2 });
    const { token } = await queue.join();
    const headers = { origin };
    const limited = () => queue.visitor('POST', '/tickets', { headers });
    const replies = [
      await limited(),
      await limited(),
      await queue.visitor('POST', '/tickets', { headers, json: { unknown: 1 } }),
      await queue.visitor('POST', '/tickets', { headers, json: 'x'.repeat(17_000) }),
      await queue.visitor('GET', '', { headers }),
      await queue.visitor('GET', '/ticket', { headers }),
      await queue.visitor('GET', '/ticket', { headers, token }),
      await queue.visitor('DELETE', '/ticket', { headers, token }),
    ];
    expect(
      replies.map(({ status, headers }) => [
        status,
        headers['access-control-allow-origin'],
        headers['set-cookie'],
      ]),
    ).toEqual([201, 429, 400, 413, 200, 401, 200, 200].map((status) => [status, '*', undefined]));
    expect((await limited()).headers['access-control-expose-headers']).toMatch(/retry-after/i);
  });

  test('may not call an admin route', async () => {
    const queue = await deployment.queue();
    const replies = [
      await queue.admin('OPTIONS', '/drain', preflight('POST')),
      await queue.admin('GET', '', { headers: { origin } }),
    ];
    for (const { headers } of replies) expect(headers).not.toHaveProperty('access-control-allow-origin');
  });
});

test('no reply about a ticket may be cached', async () => {
  const queue = await deployment.queue();
  const { token, id } = await queue.join();
  const replies = [
    await queue.visitor('POST', '/tickets'),
    await queue.visitor('POST', '/tickets', { json: {} }),
    await queue.visitor('GET', '/ticket', { token }),
    await queue.visitor('GET', '/ticket'),
    await queue.visitor('POST', '/ticket/renew', { token }),
    await queue.visitor('DELETE', '/ticket', { token }),
    await queue.admin('POST', '/tickets', { json: { visitors: [{}] } }),
    await queue.admin('POST', '/drain', { json: { count: 1 } }),
    await queue.admin('GET', '/tickets'),
    await queue.admin('GET', `/tickets/${id}`),
  ];
  expect(replies.map(({ headers }) => headers['cache-control'])).toEqual(replies.map(() => 'no-store'));
});

test.each(['/healthz', '/readyz'])('%s answers 200 with no token', async (path) => {
  expect((await get(path)).status).toBe(200);
});

describe('the API reference', () => {
  test('describes each route, and says which need a token', async () => {
    const routes = await documentedRoutes();
    const open = routes.filter(({ security }) => !security?.length);
    expect(open.map(({ name }) => name).sort()).toEqual(PUBLIC_ROUTES.toSorted());
    expect(routes.filter(({ summary }) => !summary)).toEqual([]);
  });

  test('refers to no schema that it lacks', async () => {
    const document = await bodyOf(get<OpenApi>('/openapi.json'));
    expect(document.openapi).toMatch(/^3\./);
    const references = [...JSON.stringify(document).matchAll(/"\$ref":"#\/([^"]+)"/g)];
    expect(references.length).toBeGreaterThan(0);
    for (const [, path = ''] of references) expect(document).toHaveProperty(path.split('/'));
  });

  test('has a page whose scripts and styles this server serves', async () => {
    const page = await bodyOf(get<string>('/docs'));
    const assets = [...page.matchAll(/(?:src|href)=["']([^"']+\.(?:js|css))["']/g)];
    expect(assets.length).toBeGreaterThan(0);
    const { url } = deployment.replica(0);
    for (const [, address = ''] of assets) {
      const asset = new URL(address, `${url}/docs`);
      expect(asset.origin).toBe(url);
      expect((await get(asset.pathname)).status).toBe(200);
    }
  });
});
