import {
  createLocalJWKSet,
  decodeJwt,
  decodeProtectedHeader,
  errors,
  type JSONWebKeySet,
  jwtVerify,
} from 'jose';
import type { Ticket } from '#protocol';
import { at } from '../integration/sequences.ts';
import { bodyOf, QueueApi, send } from '../support/api.ts';
import { type Replica, SECRET, startReplica } from '../support/replica.ts';
import { until } from '../support/wait.ts';
import { useTrio } from './trio.ts';

const NEW_SECRET = 'next-secret-9876543210-9876543210-9876543210';

// A rotation under way: two replicas sign with the old secret and one with the new.
const trio = useTrio([
  { FAIRLINE_SECRET: `${SECRET},${NEW_SECRET}` },
  { FAIRLINE_SECRET: `${SECRET},${NEW_SECRET}` },
  { FAIRLINE_SECRET: `${NEW_SECRET},${SECRET}` },
]);

const jwksOf = ({ url }: { url: string }) =>
  bodyOf(send<JSONWebKeySet>('GET', `${url}/.well-known/jwks.json`));

/** All that a protected site needs. */
async function verify(replica: { url: string }, { pass = '', queue }: Ticket) {
  const keys = createLocalJWKSet(await jwksOf(replica));
  return (await jwtVerify(pass, keys, { audience: queue, algorithms: ['ES256'] })).payload;
}

test.concurrent("a pass from any replica verifies with any replica's JWKS", async () => {
  const replicas = await trio.open({ capacity: 1 });
  const ticket = at(await replicas[0].bulkJoin([{ userId: '회원 7' }]), 0);
  for (const issuer of replicas) {
    for (const reply of [await issuer.read(ticket), await issuer.renew(ticket)]) {
      for (const checker of replicas) {
        const { iat = NaN, exp = NaN, ...claims } = await verify(checker, reply);
        expect(claims).toMatchObject({ aud: issuer.name, sub: ticket.id, userId: '회원 7' });
        expect(exp - iat).toBe(60);
      }
    }
  }
  for (const key of (await jwksOf(replicas[0])).keys) expect(key).not.toHaveProperty('d');
});

test.concurrent('passes and invites outlive a rotation until their secret is dropped', async () => {
  const [before, after] = (await Promise.all(
    [SECRET, NEW_SECRET].map((FAIRLINE_SECRET) =>
      startReplica({ redisUrl: trio.redisUrl(), env: { FAIRLINE_SECRET } }),
    ),
  )) as [Replica, Replica];
  try {
    const [oldFirst, , newFirst] = await trio.open({ capacity: 5 });
    const invite = await oldFirst.via(before).invite({ userId: 'early' });
    const [old, fresh] = [await oldFirst.via(before).join(), await newFirst.redeem(invite)];
    expect(decodeProtectedHeader(old.pass ?? '').kid).not.toBe(decodeProtectedHeader(fresh.pass ?? '').kid);
    for (const checker of [before, oldFirst, newFirst]) expect((await verify(checker, old)).sub).toBe(old.id);
    for (const checker of [oldFirst, newFirst, after])
      expect((await verify(checker, fresh)).sub).toBe(fresh.id);
    expect((await oldFirst.redeem(await newFirst.invite({ userId: 'early' }))).id).toBe(fresh.id);

    await expect(verify(after, old)).rejects.toMatchObject({ code: 'ERR_JWKS_NO_MATCHING_KEY' });
    await expect(newFirst.via(after).redeem(invite)).rejects.toMatchObject({ code: 'unauthorized' });
  } finally {
    await Promise.all([before.stop(), after.stop()]);
  }
});

test.concurrent(
  'a pass ends with the visit or after passSeconds, and reading gives a fresh one',
  async () => {
    const [a, b] = await trio.open({ capacity: 2, visitSeconds: 30 });
    const brief = await a.join();
    const claims = await verify(b, brief);
    expect(claims.exp).toBe(Math.floor(Date.parse(brief.expiresAt ?? '') / 1000));
    expect(claims).not.toHaveProperty('userId');

    await a.update({ visitSeconds: 600, passSeconds: 1 });
    const ticket = await b.join();
    await until(() =>
      verify(a, ticket).then(
        () => false,
        (error: unknown) => error instanceof errors.JWTExpired,
      ),
    );
    const reread = await a.read(ticket);
    expect(decodeJwt(reread.pass ?? '').exp).toBeGreaterThan(decodeJwt(ticket.pass ?? '').exp ?? NaN);
    expect(reread.expiresAt).toBe(ticket.expiresAt);
  },
);

test.concurrent('only the holder of an admitted ticket is given a pass', async () => {
  const [a, b] = await trio.open();
  const ticket = await a.join();
  const { admitted } = await a.drain(1);
  expect(await b.read(ticket)).toHaveProperty('pass');
  const others = [
    ticket,
    ...admitted,
    await b.ticket(ticket),
    ...(await b.list('admitted')),
    await b.leave(ticket),
  ];
  for (const reply of [...others, await a.read(ticket)]) expect(reply).not.toHaveProperty('pass');
});

test.concurrent('tokens, passes, invites and the invite key never stand in for each other', async () => {
  const [a, b, c] = await trio.open({ capacity: 5 });
  const invite = await a.invite({ userId: 'u1' });
  const ticket = await a.redeem(invite);
  const { token, pass = '' } = ticket;
  const key = await a.inviteKey();
  const unauthorized = { code: 'unauthorized' };
  await verify(b, ticket);

  for (const other of [pass, invite, key]) {
    await expect(b.read({ token: other })).rejects.toMatchObject(unauthorized);
    await expect(trio.watch(c, { token: other })).rejects.toMatchObject(unauthorized);
  }
  for (const other of [token, pass, key]) await expect(b.redeem(other)).rejects.toMatchObject(unauthorized);
  for (const other of [token, invite]) {
    await expect(verify(b, { ...ticket, pass: other })).rejects.toBeInstanceOf(errors.JOSEError);
  }
  for (const other of [token, pass, invite, key]) {
    await expect(new QueueApi(a.url, a.name, other).describe()).rejects.toMatchObject(unauthorized);
  }
  await expect(verify(b, { ...ticket, queue: 'another' })).rejects.toMatchObject({ claim: 'aud' });
});
