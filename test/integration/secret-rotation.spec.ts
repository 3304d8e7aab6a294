import { useDeployment } from './deployment.ts';
import { idsOf } from './sequences.ts';

const OLD = 'the-old-secret-'.repeat(3);
const NEW = 'the-new-secret-'.repeat(3);
const STAGES = [OLD, `${OLD},${NEW}`, `${NEW},${OLD}`, NEW];

const deployment = useDeployment(STAGES.map((secrets) => ({ FAIRLINE_SECRET: secrets })));

test.each([0, 1, 2])(
  "replicas at stage %i of a rotation and at the next accept each other's tokens",
  async (stage) => {
    const queue = await deployment.queue();
    const before = queue.via(deployment.replica(stage));
    const after = queue.via(deployment.replica(stage + 1));
    expect(await after.read(await before.join())).toMatchObject({ rank: 1 });
    expect(await before.read(await after.join())).toMatchObject({ rank: 2 });
    expect((await deployment.watch(after, await before.join())).shown).toEqual({ state: 'waiting', rank: 3 });
  },
);

test('nobody loses a place or gains a second one, and no drain runs twice, at any stage', async () => {
  const queue = await deployment.queue();
  const key = crypto.randomUUID();
  await queue.fill(1);
  const places = idsOf([await queue.join(key), ...(await queue.bulkJoin([{ userId: 'u' }]))]);
  for (const stage of STAGES.keys()) {
    const api = queue.via(deployment.replica(stage));
    await api.drain(1, { key: 'k' });
    const again = [await api.join(key), ...(await api.bulkJoin([{ userId: 'u' }]))];
    expect(idsOf(await Promise.all(again.map((ticket) => api.read(ticket))))).toEqual(places);
  }
  expect(await queue.describe()).toMatchObject({ joined: 3, counts: { admitted: 1 } });
});

test('a secret that has left the list opens nothing', async () => {
  const queue = await deployment.queue();
  const ticket = await queue.join();
  await expect(queue.via(deployment.replica(3)).read(ticket)).rejects.toMatchObject({ code: 'unauthorized' });
});
