import { decodeJwt } from 'jose';
import { bodyOf } from '../support/api.ts';
import { useStage } from '../support/stage.ts';
import { until } from '../support/wait.ts';
import { mapStorage, visitor } from './visitor.ts';

const stage = useStage();
const WITH_PASS = { ticket: { state: 'admitted', pass: expect.any(String) as unknown } };

afterEach(() => {
  jest.restoreAllMocks();
  for (const name of ['document', 'addEventListener']) Reflect.deleteProperty(globalThis, name);
});

/** The part of a page that the client looks at. Returns a function that brings it to the front. */
function hiddenPage() {
  const document = Object.assign(new EventTarget(), { hidden: true });
  Object.assign(globalThis, { document, addEventListener: () => undefined });
  return () => {
    document.hidden = false;
    document.dispatchEvent(new Event('visibilitychange'));
  };
}

async function inviteFor(userId: string, lane?: string) {
  const json = { visitors: [{ userId, lane }] };
  const reply = stage.queue.admin<{ invites: [{ invite: string }] }>('POST', '/invites', { json });
  return (await bodyOf(reply)).invites[0].invite;
}

async function waitingVisitor(connection = 'live') {
  await stage.queue.update({ capacity: 1, claimSeconds: 4, status: 'paused' });
  const client = visitor(stage, mapStorage());
  const ticket = await client.join();
  await client.sees({ connection });
  return { client, ticket };
}

test('a pushed admission is claimed, even if the first read fails', async () => {
  const { client, ticket } = await waitingVisitor();
  stage.proxy.fault = () =>
    stage.proxy.requests('GET', '/ticket').length === 1 ? { status: 503 } : undefined;
  await stage.queue.update({ status: 'open' });
  await client.sees(WITH_PASS);
  expect(decodeJwt(client.views.at(-1)?.ticket?.pass ?? '').sub).toBe(ticket.id);
  expect(stage.proxy.requests('GET', '/ticket')).toHaveLength(2);
});

test.each(['live', 'polling'])(
  'a hidden %s page claims nothing, and is let in once it is seen',
  async (connection) => {
    const reveal = hiddenPage();
    stage.proxy.blockSockets = connection === 'polling';
    const { client, ticket } = await waitingVisitor(connection);
    await stage.queue.update({ status: 'open' });
    await client.sees({ ticket: { state: 'away' } });
    expect(stage.proxy.requests('GET', '/ticket')).toEqual([]);

    reveal();
    await client.sees(WITH_PASS);
    await client.sees({ ticket: { id: ticket.id } });
  },
);

test('a pass is kept when a push overtakes its reply, and through later pushes', async () => {
  const { client } = await waitingVisitor();
  const reconnect = async () => {
    stage.proxy.dropSockets();
    await client.sees({ connection: 'reconnecting' });
    await client.sees({ connection: 'live' });
  };
  const realFetch = fetch;
  jest
    .spyOn(globalThis, 'fetch')
    .mockRejectedValue(new Error('No later read may bring another pass.'))
    .mockImplementationOnce(async (...request) => {
      const reply = await realFetch(...request);
      const body = await reply.text();
      await reconnect();
      return new Response(body, reply);
    });
  await stage.queue.update({ status: 'open', claimSeconds: null });
  await client.sees(WITH_PASS);
  await reconnect();
  await client.sees(WITH_PASS);
});

test('the estimate follows a change of rate, and goes with a pause', async () => {
  await stage.queue.fill(1000);
  const client = visitor(stage);
  await client.join();
  const seesEta = (seconds: number) =>
    until(() => Math.abs((client.views.at(-1)?.ticket?.etaSeconds ?? 0) / seconds - 1) < 0.2);
  await stage.queue.update({ ratePerMinute: 60 });
  await seesEta(1000);
  await stage.queue.update({ ratePerMinute: 6 });
  await seesEta(10_000);
  await stage.queue.update({ status: 'paused' });
  await client.sees({ ticket: { state: 'waiting', etaSeconds: null } });
});

test('renew extends the visit, pass does not, and both need a visit', async () => {
  const refusal = { code: 'not_admitted' };
  await expect(visitor(stage).renew()).rejects.toMatchObject(refusal);
  const { client, ticket } = await waitingVisitor();
  await expect(client.renew()).rejects.toMatchObject(refusal);
  await expect(client.pass()).rejects.toMatchObject(refusal);

  await stage.queue.update({ status: 'open' });
  await client.sees(WITH_PASS);
  const { expiresAt } = await stage.queue.ticket(ticket);
  expect(decodeJwt(await client.pass()).sub).toBe(ticket.id);
  expect(await stage.queue.ticket(ticket)).toMatchObject({ expiresAt });

  const renewed = await client.renew();
  expect(Date.parse(renewed.expiresAt ?? '')).toBeGreaterThan(Date.parse(expiresAt ?? ''));
  await client.sees({ ticket: { expiresAt: renewed.expiresAt }, error: null });
});

test('an invite gives one place in its lane, on any device and after a reload without it', async () => {
  await stage.queue.update({ lanes: ['members', 'general'], inviteOnly: true });
  const storage = mapStorage();
  const client = visitor(stage, storage);
  await expect(client.join()).rejects.toMatchObject({ code: 'invite_required' });
  const invite = await inviteFor('user-1', 'members');
  const { id, lane } = await client.join({ invite });
  expect(lane).toBe('members');

  expect(await visitor(stage).join({ invite })).toMatchObject({ id });
  expect(await visitor(stage, storage).join()).toMatchObject({ id });
  await expect(visitor(stage).join({ invite: 'forged' })).rejects.toMatchObject({ code: 'unauthorized' });
  expect(await stage.queue.describe()).toMatchObject({ joined: 1, counts: { waiting: 1 } });
});

test('a watch whose token maps to nobody joins again with its invite', async () => {
  await stage.queue.update({ inviteOnly: true });
  const items = new Map<string, string>();
  const { id } = await visitor(stage, mapStorage(items)).join({ invite: await inviteFor('user-1') });
  const damaged = [...items].map(
    ([name, value]) => [name, name.endsWith('token') ? 'stale' : value] as const,
  );
  await visitor(stage, mapStorage(new Map(damaged))).sees({ ticket: { id }, connection: 'live' });
});
