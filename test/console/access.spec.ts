import { hash } from 'node:crypto';
import { Redis } from 'ioredis';
import { type Queue, type Scope, SCOPES } from '#protocol';
import { useDeployment } from '../integration/deployment.ts';
import { bodyOf, send } from '../support/api.ts';
import { ADMIN_TOKEN } from '../support/replica.ts';
import { admin, from, makeKey } from './admin-api.ts';

const deployment = useDeployment([{}, {}]);
const first = () => deployment.replica(0);
const second = () => deployment.replica(1);

const QUEUE = '/v1/admin/queues/{queue}';
const TICKET = `${QUEUE}/tickets/{id}`;
/** Who besides the admin may call each route, and a body with which the call succeeds. */
const ROUTES: Record<string, [Scope | 'any key' | 'nobody', object?]> = {
  'GET /v1/admin/caller': ['any key'],
  'GET /metrics': ['read'],
  'GET /v1/admin/queues': ['read'],
  [`GET ${QUEUE}`]: ['read'],
  [`GET ${QUEUE}/activity`]: ['read'],
  [`GET ${QUEUE}/history`]: ['read'],
  [`GET ${QUEUE}/tickets`]: ['read'],
  [`GET ${TICKET}`]: ['read'],
  [`POST ${QUEUE}/tickets`]: ['join', { visitors: [{}] }],
  [`POST ${QUEUE}/invites`]: ['join', { visitors: [{ userId: 'u' }] }],
  [`POST ${QUEUE}/drain`]: ['serve', { count: 1 }],
  [`POST ${TICKET}/admit`]: ['serve'],
  [`POST ${TICKET}/requeue`]: ['serve'],
  [`POST ${TICKET}/finish`]: ['serve'],
  [`POST ${TICKET}/renew`]: ['serve', { seconds: 60 }],
  [`DELETE ${TICKET}`]: ['serve'],
  [`PUT ${QUEUE}`]: ['nobody', {}],
  [`PATCH ${QUEUE}`]: ['nobody', { status: 'closed' }],
  [`DELETE ${QUEUE}`]: ['nobody'],
  [`POST ${QUEUE}/clear`]: ['nobody'],
  [`POST ${QUEUE}/audit`]: ['nobody'],
  [`GET ${QUEUE}/invite-key`]: ['nobody'],
  'GET /v1/admin/log': ['nobody'],
  'GET /v1/admin/keys': ['nobody'],
  'POST /v1/admin/keys': ['nobody', { name: 'More', queues: null, scopes: ['read'] }],
  'DELETE /v1/admin/keys/{id}': ['nobody'],
};

describe('scopes', () => {
  test('the table names every closed route in the OpenAPI document', async () => {
    type Paths = Record<string, Record<string, { security?: object[] }>>;
    const { paths } = await bodyOf(send<{ paths: Paths }>('GET', `${first().url}/openapi.json`));
    const closed = Object.entries(paths).flatMap(([path, operations]) =>
      Object.entries(operations)
        .filter(([, { security }]) => path.includes('admin') || security?.some((way) => 'admin' in way))
        .map(([method]) => `${method.toUpperCase()} ${path}`),
    );
    expect(closed.sort()).toEqual(Object.keys(ROUTES).sort());
  });

  test.each(Object.entries(ROUTES))('%s is open to %j', async (route, [allowed, json]) => {
    const [method = '', path = ''] = route.split(' ');
    const queue = await deployment.queue();
    const callers: [string, boolean, string][] = [];
    for (const scope of SCOPES) {
      const may = allowed === scope || allowed === 'any key';
      callers.push(
        [scope, may, (await makeKey(first(), [scope], [queue.name])).token],
        [`${scope} everywhere`, may, (await makeKey(first(), [scope], null)).token],
      );
    }
    const elsewhere = await makeKey(first(), [...SCOPES], [`${queue.name}-2`]);
    const revoked = await makeKey(first(), [...SCOPES], null);
    await bodyOf(admin(second(), 'GET', '/caller', { token: revoked.token }));
    await bodyOf(admin(first(), 'DELETE', `/keys/${revoked.id}`));
    callers.push(
      ['other queue', allowed !== 'nobody' && !path.includes('{queue}'), elsewhere.token],
      ['revoked', false, revoked.token],
      ['admin', true, ADMIN_TOKEN],
    );

    for (const [caller, may, token] of callers) {
      const ticket = await queue.act('admit', await queue.join());
      const id = path.includes('keys') ? elsewhere.id : ticket.id;
      const query = route === `DELETE ${QUEUE}` ? '?force=true' : '';
      const url = second().url + path.replace('{queue}', queue.name).replace('{id}', id) + query;
      const before = await queue.describe();
      const address = from(`192.0.2.${Object.keys(ROUTES).indexOf(route)}`);
      const { status } = await send(method, url, { token, json, ...address });
      expect([caller, status < 300 ? 'done' : status]).toEqual([caller, may ? 'done' : 401]);
      if (!may) expect(await queue.describe()).toEqual(before);
    }
  });

  test('no key drains all', async () => {
    const queue = await deployment.queue();
    await queue.fill(3);
    const { token } = await makeKey(first(), [...SCOPES], null);
    expect((await queue.admin('POST', '/drain', { token, json: { all: true } })).status).toBe(401);
    expect((await queue.describe()).counts.waiting).toBe(3);
  });

  test('a key lists only its own queues', async () => {
    const [own] = await Promise.all([deployment.queue(), deployment.queue()]);
    const { token } = await makeKey(first(), ['read'], [own.name]);
    const { queues } = await bodyOf(admin<{ queues: Queue[] }>(second(), 'GET', '/queues', { token }));
    expect(queues.map(({ name }) => name)).toEqual([own.name]);
  });

  test("a key is not shown a lottery's order before the opening", async () => {
    const queue = await deployment.queue({ opensAt: new Date(Date.now() + 3_600_000).toISOString() });
    await queue.bulkJoin([{ userId: 'a' }, { userId: 'b' }]);
    const { token } = await makeKey(first(), ['read'], [queue.name]);
    for (const query of ['', '?state=waiting&limit=1'])
      expect((await queue.admin('GET', `/tickets${query}`, { token })).body.code).toBe('conflict');
    expect((await queue.admin('GET', '/tickets?userId=a', { token })).body).toMatchObject({
      tickets: [{ userId: 'a', rank: null }],
    });
    expect(await queue.list()).toHaveLength(2);
  });
});

describe('keys', () => {
  test('a token is shown once, and Redis holds only its hash, which opens nothing', async () => {
    const { token, ...key } = await makeKey(first(), ['read'], null, '창구 <b>1</b>');
    const { keys } = await bodyOf(admin<{ keys: object[] }>(second(), 'GET', '/keys'));
    expect(keys).toContainEqual(key);
    expect((await admin(second(), 'GET', '/caller', { token })).body).toEqual({ admin: false, key });

    const redis = new Redis(deployment.redisUrl());
    const stored = await redis.hget('fairline:{.registry}:keys', key.id).finally(() => redis.disconnect());
    const tokenHash = hash('sha256', token);
    expect(JSON.parse(stored ?? '')).toEqual({ ...key, tokenHash });
    for (const wrong of [tokenHash, `flk_${key.id}_${'A'.repeat(32)}`])
      expect((await admin(first(), 'GET', '/caller', { token: wrong })).status).toBe(401);
  });

  test.each([
    [{ queues: undefined }, 'queues'],
    [{ queues: [] }, 'queues'],
    [{ queues: ['Sale'] }, 'queues[0]'],
    [{ scopes: ['admin'] }, 'scopes[0]'],
    [{ name: '' }, 'name'],
  ])('%j is refused by name', async (change, field) => {
    const json = { name: 'Desk', queues: null, scopes: ['read'], ...change };
    expect((await admin(first(), 'POST', '/keys', { json })).body).toMatchObject({
      status: 400,
      detail: expect.stringContaining(field) as string,
    });
  });
});

describe('wrong tokens', () => {
  const signIn = async (address: string, token: string) =>
    (await admin(first(), 'GET', '/caller', { token, ...from(address) })).status;
  const guess = (address: string, count: number) =>
    Array.from({ length: count }, () => signIn(address, crypto.randomUUID()));

  test.concurrent('a flood is cut off, but not an admin who is signed in there or is elsewhere', async () => {
    await signIn('198.51.100.1', ADMIN_TOKEN);
    let answered = 0;
    const flood = guess('198.51.100.1', 40).map((reply) => reply.finally(() => answered++));
    await Promise.any(flood.map(async (reply) => expect(await reply).toBe(429)));
    expect(await signIn('198.51.100.1', ADMIN_TOKEN)).toBe(200);
    expect(await signIn('198.51.100.2', ADMIN_TOKEN)).toBe(200);
    expect(answered).toBeLessThan(40);
    expect(new Set(await Promise.all(flood))).toEqual(new Set([401, 429]));
  });

  test.concurrent('after ten guesses each takes a turn, and the right token still signs in', async () => {
    await Promise.all(guess('198.51.100.3', 10));
    const startedMs = performance.now();
    expect(await Promise.all(guess('198.51.100.3', 3))).toEqual([401, 401, 401]);
    expect(performance.now() - startedMs).toBeGreaterThan(1400);
    expect(await signIn('198.51.100.3', ADMIN_TOKEN)).toBe(200);
  });

  test.concurrent('many first requests with one token are one guess', async () => {
    const { token } = await makeKey(first(), ['read'], null);
    const burst = (sent: string) =>
      Promise.all(Array.from({ length: 40 }, () => signIn('198.51.100.4', sent)));
    expect(new Set(await burst(token))).toEqual(new Set([200]));
    expect(new Set(await burst(`flk_${'0'.repeat(12)}_${'A'.repeat(32)}`))).toEqual(new Set([401]));
  });
});
