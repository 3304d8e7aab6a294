import type { QueueStore } from '#queue';
import { at, oneTo } from '../integration/sequences.ts';
import { holderOf, useStores } from '../support/store.ts';
import { until } from '../support/wait.ts';

// A private Redis, so that its monitor shows this test's commands alone.
const { open, create, setClock, redis } = useStores();
const BEFORE = '2027-03-01T09:59:59Z';
const OPENS_AT = '2027-03-01T10:00:00Z';
const THOUSAND = oneTo(1000).map(() => ({}));

async function lotteryOf(store: QueueStore, thousands: number) {
  await setClock(BEFORE);
  const queue = await create(store, { opensAt: OPENS_AT });
  const first = at(await store.admin.join(queue, THOUSAND), 0);
  for (let joined = 1; joined < thousands; joined++) await store.admin.join(queue, THOUSAND);
  return { queue, first };
}

/** Each command that scripts run meanwhile: its name, the last part of its key, and its number of arguments. */
async function commandsDuring(work: () => Promise<void>): Promise<string[]> {
  const monitor = await redis().monitor();
  const commands: string[] = [];
  let ended = false;
  monitor.on('monitor', (_time: string, [name = '', ...args]: string[], source: string) => {
    ended ||= name === 'echo';
    if (source === 'lua') commands.push(`${name} ${args[0]?.replace(/.*\}/, '')} ${args.length}`);
  });
  try {
    await work();
    await redis().echo('end');
    await until(() => ended);
    return commands;
  } finally {
    monitor.disconnect();
  }
}

test.each([
  ['the clock', () => setClock(OPENS_AT)],
  ['an admin', (store: QueueStore, queue: string) => store.queues.update(queue, { opensAt: BEFORE })],
])(
  'an opening by %s runs the same commands for 1,000 as for 50,000, and moves no ticket',
  async (_, openNow) => {
    const store = await open();
    const opening = async (thousands: number) => {
      const { queue, first } = await lotteryOf(store, thousands);
      const rank = async () => (await store.visitors.read(queue, holderOf(first))).rank;
      expect(await rank()).toBeNull();
      return commandsDuring(async () => {
        await openNow(store, queue);
        expect((await store.queues.upkeep(queue)).dueInMs).toBeGreaterThan(0);
        expect(await rank()).toBeGreaterThan(0);
      });
    };
    const small = await opening(1);
    expect(await opening(50)).toEqual(small);
    const writes = small.filter(
      (command) => !/^(H?M?GET|HGETALL|HLEN|XREVRANGE|ZCARD|ZRANK|ZRANGE|PUBLISH) /.test(command),
    );
    expect(new Set(writes.map((command) => command.replace(/ \d+$/, '')))).toEqual(
      new Set(['HSET :meta', 'XADD :history:hour', 'XADD :history:day']),
    );
  },
);

test('a clear before the opening spares those who join during it, wherever their lots fall', async () => {
  const store = await open();
  const { queue } = await lotteryOf(store, 5);
  // Calls share one connection and keep their order, so these joins fall between the steps of the clear.
  const clearing = store.admin.empty(queue, { action: 'remove' });
  const spared: string[] = [];
  for (const count of [1, 500, 99]) {
    spared.push(...(await store.admin.join(queue, THOUSAND.slice(0, count))).map(({ key }) => key));
    const { removed } = (await store.queues.status(queue)).counts;
    expect(removed).toBeGreaterThan(0);
    expect(removed).toBeLessThan(5000);
  }
  expect(await clearing).toEqual({ count: 5000, waiting: 600 });
  const { tickets } = await store.admin.list(queue, { state: 'waiting', limit: 1000 });
  expect(new Set(tickets.map(({ key }) => key))).toEqual(new Set(spared));
});
