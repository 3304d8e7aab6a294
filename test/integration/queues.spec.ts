import type { Queue } from '#protocol';
import { bodyOf, send } from '../support/api.ts';
import { ADMIN_TOKEN } from '../support/replica.ts';
import { useDeployment } from './deployment.ts';
import { eventually } from './eventually.ts';
import { at, idsOf } from './sequences.ts';

const deployment = useDeployment([{}, {}]);

describe('settings', () => {
  test('have the documented defaults', async () => {
    const queue = deployment.unusedQueue();
    expect(await queue.admin('PUT', '')).toMatchObject({
      status: 201,
      body: {
        name: queue.name,
        admission: 'manual',
        joined: 0,
        counts: { waiting: 0, admitted: 0, left: 0, finished: 0, expired: 0, removed: 0 },
        settings: {
          title: queue.name,
          message: null,
          status: 'open',
          maxWaiting: 5_000_000,
          joinsPerMinutePerIp: 6000,
          visitSeconds: 600,
          retentionSeconds: 86_400,
        },
      },
    });
  });

  test('can be PUT again as they were, or as GET gave them, and other ones never reset the line', async () => {
    const queue = await deployment.queue({ title: 'Sale', maxWaiting: null });
    const ticket = await queue.join();
    const before = await queue.describe();
    for (const json of [{ maxWaiting: null, title: 'Sale' }, before.settings]) {
      expect(await queue.admin('PUT', '', { json })).toMatchObject({ status: 200, body: before });
    }
    const { body } = await queue.admin('PUT', '', { json: { title: 'Another' } });
    expect(body.code).toBe('conflict');
    expect(body.detail).toContain('PATCH');
    expect(await queue.describe()).toEqual(before);
    expect(await queue.read(ticket)).toMatchObject({ rank: 1 });
  });

  test('PUT through two replicas at once make one queue', async () => {
    const queue = deployment.unusedQueue();
    const replies = await Promise.all(
      [0, 1, 0, 1].map((index) => queue.via(deployment.replica(index)).admin('PUT', '', { json: {} })),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 200, 201]);
  });

  test('change one by one under PATCH, also from two replicas at once', async () => {
    const queue = await deployment.queue({ title: 'Sale', message: 'Soon' });
    const { settings } = await queue.describe();
    await Promise.all([
      queue.update({ message: null }),
      queue.via(deployment.replica(1)).update({ joinsPerMinutePerIp: 1_000_000_000 }),
    ]);
    expect((await queue.update({})).settings).toEqual({
      ...settings,
      message: null,
      joinsPerMinutePerIp: 1_000_000_000,
    });
  });

  test('are in the list of queues, with the counts', async () => {
    const queue = await deployment.queue({ title: '봄 세일 🎫' });
    await queue.fill(2);
    const reply = send<{ queues: Queue[] }>('GET', `${deployment.replica(1).url}/v1/admin/queues`, {
      token: ADMIN_TOKEN,
    });
    expect((await bodyOf(reply)).queues).toContainEqual(await queue.describe());
  });
});

describe('who may join', () => {
  test('a paused queue takes joins, gives no estimate, and can be drained', async () => {
    const queue = await deployment.queue({ status: 'paused' });
    await queue.fill(2);
    expect(await queue.drain(1)).toMatchObject({ waiting: 1 });
    expect(await queue.join()).toMatchObject({ rank: 2, etaSeconds: null });
  });

  test.each([
    ['queue_closed', { status: 'closed' }, { status: 'open' }],
    ['queue_full', { maxWaiting: 1 }, { maxWaiting: null }],
  ] as const)('%s meets newcomers on every replica at once, and never a holder', async (code, shut, open) => {
    const queue = await deployment.queue();
    const other = queue.via(deployment.replica(1));
    const key = crypto.randomUUID();
    const ticket = await other.join(key);
    const user = await other.bulkJoin([{ userId: 'u' }]);
    await queue.update(shut);
    await expect(other.join()).rejects.toMatchObject({ status: 409, code });
    await expect(other.bulkJoin([{ userId: 'u' }, {}])).rejects.toMatchObject({ status: 409, code });
    expect(await other.join(key)).toMatchObject({ id: ticket.id, rank: 1 });
    expect(idsOf(await other.bulkJoin([{ userId: 'u' }]))).toEqual(idsOf(user));
    expect((await deployment.watch(other, ticket)).shown).toEqual({ state: 'waiting', rank: 1 });
    expect(await other.drain(1)).toMatchObject({ waiting: 1 });
    await queue.update(open);
    expect(await other.join()).toMatchObject({ rank: 2 });
  });

  test('a bulk join that does not fit adds nobody, and its key can be used when there is room', async () => {
    const queue = await deployment.queue({ maxWaiting: 3 });
    await queue.fill(2);
    const visitors = [{ userId: 'a' }, { userId: 'b' }, { userId: 'a' }];
    await expect(queue.bulkJoin(visitors, 'k')).rejects.toMatchObject({ code: 'queue_full' });
    expect(await queue.describe()).toMatchObject({ joined: 2 });
    await queue.drain(1);
    expect(await queue.bulkJoin(visitors, 'k')).toMatchObject([{ rank: 2 }, { rank: 3 }, { rank: 2 }]);
  });
});

describe('deleting a queue', () => {
  test('needs force while a ticket waits or visits, and not once all have ended', async () => {
    const queue = await deployment.queue();
    const ticket = await queue.join();
    expect((await queue.admin('DELETE', '')).body.code).toBe('queue_not_empty');
    await queue.drain(1);
    expect((await queue.admin('DELETE', '?force=false')).body.code).toBe('queue_not_empty');
    await queue.leave(ticket);
    expect((await queue.admin('DELETE', '')).status).toBe(204);
    await expect(queue.describe()).rejects.toMatchObject({ code: 'queue_not_found' });
    await expect(queue.join()).rejects.toMatchObject({ code: 'queue_not_found' });
  });

  test('leaves nothing that opens or affects a new queue of that name, on any replica', async () => {
    const queue = await deployment.queue();
    const other = queue.via(deployment.replica(1));
    const key = crypto.randomUUID();
    const old = await other.join(key);
    await other.read(old);
    await other.drain(1, { key: 'k' });
    await queue.destroy();
    await queue.create();

    const fresh = await queue.join(key);
    expect(await other.read(fresh)).toMatchObject({ state: 'waiting', rank: 1 });
    expect(await other.join(key)).toMatchObject({ id: fresh.id });
    for (const api of [other, queue]) {
      await expect(api.read(old)).rejects.toMatchObject({ code: 'unauthorized' });
      await expect(api.leave(old)).rejects.toMatchObject({ code: 'unauthorized' });
      await expect(deployment.watch(api, old)).rejects.toMatchObject({ code: 'unauthorized' });
    }
    expect(at((await other.drain(1, { key: 'k' })).admitted, 0).id).toBe(fresh.id);
    expect(await other.describe()).toMatchObject({ joined: 1 });
  });

  test('does not let a replica that knew the old one give a visitor two places in the new one', async () => {
    const queue = await deployment.queue();
    const other = queue.via(deployment.replica(1));
    const key = crypto.randomUUID();
    await other.join(key);
    await queue.destroy();
    await queue.create();
    const fresh = await other.join(key);
    expect(await queue.read(fresh)).toMatchObject({ rank: 1 });
    expect(await queue.join(key)).toMatchObject({ id: fresh.id });
  });
});

test('the public summary follows the queue and holds nothing private', async () => {
  const queue = await deployment.queue({ title: 'Sale' });
  const other = queue.via(deployment.replica(1));
  const summary = {
    name: queue.name,
    title: 'Sale',
    admission: 'manual',
    opensInSeconds: null,
    lottery: null,
  };
  expect(await other.summary()).toEqual({ ...summary, message: null, status: 'open', waiting: 0 });
  await queue.fill(3);
  await queue.update({ message: 'Back soon', status: 'paused' });
  await eventually(async () => {
    expect(await other.summary()).toEqual({ ...summary, message: 'Back soon', status: 'paused', waiting: 3 });
  });
});
