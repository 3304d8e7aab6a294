import { useStores } from '../support/store.ts';

const { open, create, setClock, redis } = useStores();

it('frees the name of a deleted queue only once no creation can be under way, and leaves no key', async () => {
  const store = await open();
  const [kept, deleted] = [await create(store), await create(store)];
  await store.admin.join(deleted, [{ userId: 'a' }, {}], { idempotencyKey: 'k' });
  await store.admin.drain(deleted, { count: 1 });
  await store.queues.delete(deleted, true);
  expect(await redis().keys(`*${deleted}*`)).toEqual([]);

  await store.queues.releaseIfGone(deleted);
  expect(await store.queues.names()).toEqual(expect.arrayContaining([kept, deleted]));

  await setClock(Date.now() + 60_000);
  await Promise.all([kept, deleted].map((name) => store.queues.releaseIfGone(name)));
  expect(await store.queues.names()).toContain(kept);
  expect(await store.queues.names()).not.toContain(deleted);
});

it('forgets ended tickets and operations in bounded steps, leaving nothing of them', async () => {
  const store = await open();
  const queue = await create(store, { visitSeconds: 10, retentionSeconds: 10 });
  const entrants = Array.from({ length: 1000 }, (_, i) => ({ userId: `user-${i}` }));
  await store.admin.join(queue, entrants, { idempotencyKey: 'k' });
  await store.admin.drain(queue, { count: 1000 });
  for (const hours of [2, 4]) {
    await setClock(Date.now() + hours * 3_600_000);
    let steps = 1;
    while ((await store.queues.upkeep(queue)).dueInMs === 0) steps++;
    expect(steps).toBeGreaterThan(1);
  }
  expect((await store.queues.status(queue)).counts).toMatchObject({ admitted: 0, expired: 1000 });
  const parts = (await redis().keys(`*${queue}*`)).map((key) => key.split('}:')[1]);
  // What remains is bounded, whatever has passed through the queue.
  expect(parts.sort()).toEqual(['called', 'feed', 'history:day', 'history:hour', 'meta', 'waits']);
});
