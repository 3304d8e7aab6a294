import { QueueApi } from '../support/api.ts';
import { ADMIN_TOKEN, type Replica, startReplica } from '../support/replica.ts';
import { useStores } from '../support/store.ts';
import { admin, from, logPage, makeKey, readLog } from './admin-api.ts';

let replica: Replica;
let queue: QueueApi;
afterAll(() => replica.stop());
const stores = useStores();
beforeAll(async () => {
  replica = await startReplica({ redisUrl: stores.redisUrl() });
});
beforeEach(async () => {
  await stores.redis().del('fairline:{.registry}:log:major', 'fairline:{.registry}:log:routine');
  queue = new QueueApi(replica.url);
  await queue.create();
});

test('each change is there with its time, key and address, and no user id or secret', async () => {
  const startedMs = Date.now();
  const key = await makeKey(replica, ['serve'], [queue.name]);
  const tickets = await queue.bulkJoin([{ userId: 'kim@example.com' }, {}]);
  const invite = await queue.invite({ userId: 'lee@example.com' });
  await queue.admin('POST', '/drain', {
    token: key.token,
    json: { count: 1, desk: '2' },
    ...from('192.0.2.7'),
  });
  const { id } = await queue.remove(await queue.join(), { reason: 'Bot' });
  await queue.update({ status: 'paused' });
  await queue.clear();
  await admin(replica, 'DELETE', `/keys/${key.id}`);
  await queue.destroy();

  const log = await readLog(replica);
  const { name } = queue;
  expect(Object.fromEntries(log.map((entry) => [entry.action, [entry.queue, entry.details]]))).toEqual({
    create: [name, {}],
    'create-key': [null, { id: key.id, name: 'Desk 1', queues: [name], scopes: ['serve'] }],
    join: [name, { visitors: 2 }],
    invite: [name, { visitors: 1 }],
    drain: [name, { count: 1, desk: '2' }],
    remove: [name, { id, reason: 'Bot' }],
    update: [name, { status: 'paused' }],
    clear: [name, {}],
    'revoke-key': [null, { id: key.id }],
    delete: [name, { force: true }],
  });
  expect(log.filter((entry) => entry.key)).toMatchObject([
    { action: 'drain', key: { id: key.id, name: 'Desk 1' }, address: '192.0.2.7' },
  ]);
  expect(log[0]).toMatchObject({ action: 'delete', key: null, address: '127.0.0.1' });
  const times = log.map(({ at }) => Date.parse(at));
  expect(times).toEqual(times.toSorted((a, b) => b - a));
  expect(times.at(-2)).toBeGreaterThanOrEqual(startedMs);
  expect(times[0]).toBeLessThanOrEqual(Date.now());
  for (const secret of ['@example.com', key.token, ADMIN_TOKEN, invite, ...tickets.map(({ token }) => token)])
    expect(JSON.stringify(log) + replica.output()).not.toContain(secret);
});

test('reads, refusals and a repeated creation leave no entry', async () => {
  const replies = [
    await queue.admin('GET', '/tickets'),
    await queue.admin('PUT', '', { json: {} }),
    await queue.admin('PUT', '', { json: { title: 'Other' } }),
    await queue.admin('PATCH', '', { json: { capacity: -1 } }),
    await queue.admin('POST', '/clear', { token: 'wrong' }),
    await queue.admin('DELETE', '', { json: { userId: 'kim' } }),
    await admin(replica, 'DELETE', '/keys/none'),
  ];
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 409, 400, 401, 400, 404]);
  expect(await readLog(replica)).toMatchObject([{ action: 'create' }]);
});

test('pages hold each entry once, whatever is added between them', async () => {
  for (let count = 1; count <= 5; count++) await queue.update({ capacity: count });
  for (let count = 1; count <= 5; count++) await queue.drain(count);
  const whole = await readLog(replica);
  expect(whole).toHaveLength(11);
  const { entries, nextCursor } = await logPage(replica, 2);
  await queue.update({ title: 'Later' });
  await queue.drain(9);
  expect([...entries, ...(await readLog(replica, 2, nextCursor ?? ''))]).toEqual(whole);
  expect((await admin(replica, 'GET', '/log?cursor=nonsense')).status).toBe(400);
});

test('it is bounded, and a busy desk pushes out no change of settings', async () => {
  const store = await stores.open();
  const entry = { key: null, address: '', action: 'drain', queue: queue.name, details: {} };
  await Promise.all(Array.from({ length: 5000 }, () => store.log.append('routine', entry)));
  await queue.drain(1);
  const log = await readLog(replica);
  expect(log).toHaveLength(5001);
  expect(log.filter(({ action }) => action === 'create')).toHaveLength(1);
});
