import { createHmac } from 'node:crypto';
import { jwtVerify } from 'jose';
import { at, idsOf, oneTo } from '../integration/sequences.ts';
import type { QueueApi } from '../support/api.ts';
import { until } from '../support/wait.ts';
import { refusal, useTrio } from './trio.ts';

const trio = useTrio();
const DAY_SECONDS = 86_400;
const secondsFromNow = (seconds: number) => Math.floor(Date.now() / 1000) + seconds;

/** As a site would, with no library. */
async function signOffline(queue: QueueApi, claims: object = {}, key?: string) {
  const payload = { aud: queue.name, sub: 'u1', iat: secondsFromNow(0), exp: secondsFromNow(600), ...claims };
  const signed = [{ alg: 'HS256', typ: 'JWT' }, payload]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${createHmac('sha256', key ?? (await queue.inviteKey()))
    .update(signed)
    .digest('base64url')}`;
}

test("an admin's invite is a standard JWT under the queue's key", async () => {
  const [a, b] = await trio.open({ lanes: ['vip', 'general'] });
  const key = new TextEncoder().encode(await b.inviteKey());
  for (const [ttlSeconds, life] of [
    [undefined, 3600],
    [90, 90],
  ]) {
    const { payload } = await jwtVerify(await a.invite({ userId: 'u1', lane: 'vip' }, ttlSeconds), key);
    expect(payload).toMatchObject({ aud: a.name, sub: 'u1', lane: 'vip' });
    expect((payload.exp ?? NaN) - Math.floor(payload.iat ?? NaN)).toBe(life);
  }
});

test('a user holds one place and one lane, whoever signed the invite and wherever it is used', async () => {
  const replicas = await trio.open({ lanes: ['vip', 'general'] });
  const [a, b] = replicas;
  await a.join();
  const userId = '회원 "7"';
  const invites = [
    await a.invite({ userId, lane: 'vip' }),
    await signOffline(b, { sub: userId, lane: 'vip' }),
  ];
  const replies = await Promise.all(
    oneTo(12).map((n) =>
      at(replicas, n % 3).visitor<{ id: string }>('POST', '/tickets', {
        json: { invite: at(invites, n % 2) },
      }),
    ),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([...oneTo(11).map(() => 200), 201]);
  const { id } = at(replies, 0).body;
  expect(new Set(replies.map(({ body }) => body.id))).toEqual(new Set([id]));

  const again = await b.redeem(` ${await signOffline(a, { sub: userId })}\n`);
  expect(await a.read(again)).toMatchObject({ id, lane: 'vip', rank: 1 });
  expect(idsOf(await a.bulkJoin([{ userId, lane: 'general' }]))).toEqual([id]);
  expect(await a.ticket({ id })).toMatchObject({ userId, lane: 'vip' });
  expect(await a.redeem(await signOffline(a))).toMatchObject({ lane: 'general', rank: 3 });
});

test.each<[string, () => object, RegExp]>([
  ['that has expired', () => ({ iat: secondsFromNow(-60), exp: secondsFromNow(-1) }), /expired/],
  ['more than 30 days old', () => ({ iat: secondsFromNow(-31 * DAY_SECONDS) }), /30 days/],
  ['dated in milliseconds', () => ({ iat: Date.now(), exp: Date.now() + 60_000 }), /iat.*seconds/],
  ['for another queue', () => ({ aud: 'another' }), /aud/],
  ['with no end', () => ({ exp: undefined }), /exp/],
  ['with no date', () => ({ iat: undefined }), /iat/],
  ['for nobody', () => ({ sub: '' }), /sub/],
  ['with a number for a user', () => ({ sub: 42 }), /sub/],
  ['with a number for a lane', () => ({ lane: 1 }), /lane/],
  ['with half a character for a lane', () => ({ lane: '\ud800' }), /lane/],
])('an invite %s is refused with the cause', async (_fault, claims, cause) => {
  const [a, b] = await trio.open();
  await expect(b.redeem(await signOffline(a, claims()))).rejects.toMatchObject(
    refusal('unauthorized', cause),
  );
  expect((await a.describe()).joined).toBe(0);
});

test("an invite opens nothing under another queue's key, or in a queue made anew", async () => {
  const [[a, b, c], [other]] = [await trio.open(), await trio.open()];
  const unauthorized = refusal('unauthorized', /invite/);
  await expect(b.redeem(await signOffline(a, {}, await other.inviteKey()))).rejects.toMatchObject(
    unauthorized,
  );
  const old = await a.invite({ userId: 'u1' });
  await Promise.all([b.redeem(old), c.redeem(old)]);
  await a.destroy();
  await a.create();
  // The other replicas still remember the old queue.
  expect((await c.redeem(await a.invite({ userId: 'u1' }))).rank).toBe(1);
  for (const queue of [b, c, a]) await expect(queue.redeem(old)).rejects.toMatchObject(unauthorized);
});

test('an invite to a lane that the queue lacks is refused', async () => {
  const [a] = await trio.open();
  await expect(a.redeem(await signOffline(a, { lane: 'vip' }))).rejects.toMatchObject(
    refusal('invalid_request', /lane/),
  );
});

test('inviteOnly refuses newcomers without an invite, but not holders or admins', async () => {
  const [a, b, c] = await trio.open();
  const key = crypto.randomUUID();
  const { id } = await b.join(key);
  await a.update({ inviteOnly: true });
  await expect(b.join()).rejects.toMatchObject({ status: 403, code: 'invite_required' });
  await expect(c.join(crypto.randomUUID())).rejects.toMatchObject({ code: 'invite_required' });
  const invite = await a.invite({ userId: 'u1' });
  expect((await b.visitor('POST', `/tickets?invite=${invite}`)).status).toBe(403);
  expect((await c.join(key)).id).toBe(id);
  expect((await b.redeem(invite)).rank).toBe(2);
  expect(await c.fill(1)).toMatchObject([{ rank: 3 }]);
});

test("a user gets ten new tickets a minute across replicas, whatever the address's allowance", async () => {
  const replicas = await trio.open({ joinsPerMinutePerIp: 1 });
  const [a, b] = replicas;
  const invite = await a.invite({ userId: 'u1' });
  for (const n of oneTo(10)) {
    const ticket = await at(replicas, n % 3).redeem(invite);
    expect((await b.redeem(invite)).id).toBe(ticket.id);
    await a.leave(ticket);
  }
  const { status, body, headers } = await b.visitor('POST', '/tickets', { json: { invite } });
  expect([status, body.code]).toEqual([429, 'rate_limited']);
  expect(Number(headers['retry-after'])).toBeGreaterThan(0);
  expect((await b.redeem(await a.invite({ userId: 'u2' }))).rank).toBe(1);
});

test.each(['remove', 'clear'])(
  'after a %s only a newer invite works, even once the ticket is forgotten',
  async (how) => {
    const [a, b, c] = await trio.open({ retentionSeconds: 1 });
    const invites = [await a.invite({ userId: 'u1' }), await signOffline(a, { iat: secondsFromNow(-5) })];
    const ticket = await b.redeem(at(invites, 0));
    await (how === 'remove' ? a.remove(ticket) : a.clear());
    const outdated = refusal('unauthorized', /removed/);
    await expect(c.redeem(at(invites, 0))).rejects.toMatchObject(outdated);
    await until(async () => (await a.admin('GET', `/tickets/${ticket.id}`)).status === 404);
    for (const invite of invites) await expect(c.redeem(invite)).rejects.toMatchObject(outdated);
    expect((await c.redeem(await a.invite({ userId: 'u1' }))).rank).toBe(1);
  },
);

test('an invite does not open a closed or full queue, except to its holder', async () => {
  const [a, b] = await trio.open({ maxWaiting: 1 });
  const [holder, newcomer] = [await a.invite({ userId: 'u1' }), await a.invite({ userId: 'u2' })];
  const { id } = await b.redeem(holder);
  await expect(b.redeem(newcomer)).rejects.toMatchObject({ code: 'queue_full' });
  await a.update({ status: 'closed' });
  await expect(b.redeem(newcomer)).rejects.toMatchObject({ code: 'queue_closed' });
  expect((await b.redeem(holder)).id).toBe(id);
});
