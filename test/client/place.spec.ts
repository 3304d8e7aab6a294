import { createClient } from '#client';
import { useStage } from '../support/stage.ts';
import { mapStorage, visitor } from './visitor.ts';

const stage = useStage();

test('a visitor joins, is pushed each rank, is admitted and finishes', async () => {
  await stage.queue.fill(1);
  const client = visitor(stage);
  const ticket = await client.join();
  expect(ticket.rank).toBe(2);
  expect(ticket).not.toHaveProperty('token');
  await client.sees({ connection: 'live', queue: { title: 'Sale' } });

  await stage.queue.drain(1);
  await client.sees({ ticket: { rank: 1 }, connection: 'live' });
  await stage.queue.drain(1, { desk: '2' });
  await client.sees({ ticket: { state: 'admitted', desk: '2', rank: null } });

  expect(await client.leave()).toMatchObject({ id: ticket.id, state: 'finished' });
  await client.sees({ ticket: { state: 'finished' }, connection: 'idle' });
});

test('a client on the same storage resumes the place, and one on its own storage takes the next', async () => {
  const storage = mapStorage();
  const { id } = await visitor(stage, storage).join();

  const reloaded = visitor(stage, storage);
  await reloaded.sees({ ticket: { id, rank: 1 }, connection: 'live' });
  expect(await reloaded.join()).toMatchObject({ id, rank: 1 });
  expect(await visitor(stage).join()).toMatchObject({ rank: 2 });
});

test('two tabs that each saw empty storage end with one waiting ticket', async () => {
  const shared = new Map<string, string>();
  const early = await visitor(stage, mapStorage(shared)).join();

  // The late tab hears of the early tab's key only while its own join is on the way.
  const lagging = new Map<string, string>();
  stage.proxy.fault = () => {
    for (const [name, value] of shared) lagging.set(name, value);
    return undefined;
  };
  expect(await visitor(stage, mapStorage(lagging)).join()).toMatchObject({ id: early.id });
  expect(await stage.queue.describe()).toMatchObject({ joined: 2, counts: { waiting: 1, left: 1 } });
});

test('a leave waits for the join before it, and a later join goes to the back', async () => {
  const client = visitor(stage);
  expect(await client.leave()).toBeNull();
  const [joined, left] = await Promise.all([client.join(), client.leave()]);
  expect(left).toMatchObject({ id: joined.id, state: 'left' });

  await stage.queue.fill(1);
  await client.join();
  await client.sees({ ticket: { state: 'waiting', rank: 2 }, connection: 'live' });
});

test('a stored ticket of a deleted queue is replaced by one new ticket', async () => {
  const storage = mapStorage();
  await createClient({ url: stage.proxy.url, queue: stage.queue.name, storage }).join();
  await stage.queue.destroy();
  await stage.queue.create();
  await stage.queue.fill(2);

  await visitor(stage, storage).sees({ ticket: { rank: 3 }, connection: 'live' });
  expect(stage.proxy.requests('POST')).toHaveLength(2);
});

test('a refusal rejects with its code, and the view has the message of the queue', async () => {
  await stage.queue.update({ status: 'closed', message: 'Sold out' });
  const client = visitor(stage);
  await expect(client.join()).rejects.toMatchObject({ name: 'FairlineError', code: 'queue_closed' });
  await client.sees({ connection: 'idle', error: { code: 'queue_closed' }, queue: { message: 'Sold out' } });
});

test('a url that is not Fairline is named, not retried', async () => {
  const { origin } = new URL(stage.proxy.url);
  await expect(createClient({ url: origin, queue: 'demo' }).join()).rejects.toMatchObject({
    code: 'unexpected_reply',
    message: `${origin}/v1/queues/demo/tickets answered 404, but not as Fairline does.`,
  });
  expect(() => createClient({ url: 'localhost:3000', queue: 'demo' })).toThrow('must start with http://');
});
