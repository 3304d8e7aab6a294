import { shows } from '../integration/eventually.ts';
import { becomes, refusal, useTrio } from './trio.ts';

const trio = useTrio();

test.each([[['general']], [['general', 'vip']], [['vip', 'general', 'late']], [['gold', 'general']]])(
  'lanes cannot become %j until nobody waits',
  async (lanes) => {
    const [a, b] = await trio.open({ lanes: ['vip', 'general'] });
    await a.bulkJoin([{ lane: 'vip' }, {}]);
    const before = await a.describe();
    await expect(b.update({ lanes, title: 'Kept out' })).rejects.toMatchObject(
      refusal('conflict', /wait.*lanes/),
    );
    expect(await a.describe()).toEqual(before);
    await a.drainAll();
    expect((await b.update({ lanes })).settings.lanes).toEqual(lanes);
  },
);

test('a lane can be added above the last while people wait', async () => {
  const [a, b, c] = await trio.open();
  const watcher = await trio.watch(c, await a.join());
  await b.update({ lanes: ['vip', 'general'] });
  expect(await a.bulkJoin([{ lane: 'vip' }])).toMatchObject([{ rank: 1 }]);
  await shows(watcher, 'waiting', 2);
});

test('a new opening is refused while people wait', async () => {
  const [a, b] = await trio.open();
  await a.join();
  const opensAt = '2099-01-01T09:00:00+09:00';
  await expect(b.update({ opensAt })).rejects.toMatchObject(refusal('conflict', /opensAt.*waiting/));
  await a.clear();
  expect((await b.update({ opensAt })).settings.opensAt).toBe(opensAt);
});

test('an opening that people wait for can be moved, but not dropped or drained', async () => {
  const [a, b, c] = await trio.open({ capacity: 1, opensAt: '2099-01-01T00:00:00Z' });
  const ticket = await a.join();
  expect(ticket).toMatchObject({ state: 'waiting', rank: null, etaSeconds: null });
  for (const attempt of [
    () => b.update({ opensAt: null }),
    () => b.drain(1),
    () => b.drainAll(),
    () => b.act('admit', ticket),
  ]) {
    await expect(attempt()).rejects.toMatchObject(refusal('conflict', /opensAt/));
  }
  await c.update({ opensAt: new Date(Date.now() - 1000).toISOString() });
  await becomes(a, ticket, 'admitted');
});

test('maxVisitSeconds cannot go below visitSeconds, and rises with it', async () => {
  const [a, b] = await trio.open();
  await expect(a.update({ maxVisitSeconds: 599 })).rejects.toMatchObject(
    refusal('invalid_request', /visitSeconds.*600/),
  );
  expect((await b.update({ visitSeconds: 7200 })).settings.maxVisitSeconds).toBe(7200);
});
