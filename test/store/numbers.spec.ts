import { joinedAtMs, type QueueStore, ticketId } from '#queue';
import { holderOf, useStores } from '../support/store.ts';

const { open, create, setClock, redis } = useStores();

const crowd = (size: number) => new Array<object>(size).fill({});

async function numbersAt(store: QueueStore, queue: string, times: string[]) {
  const numbers = [];
  for (const time of times) {
    await setClock(time);
    numbers.push((await store.visitors.join(queue, {})).number);
  }
  return numbers;
}

describe('daily numbers', () => {
  const numberFormat = '{date}-{seq}';

  it('gives exactly one number 1 when replicas race over midnight', async () => {
    const stores = [await open(), await open(), await open()];
    const queue = await create(stores[0] as QueueStore, { timeZone: 'Asia/Seoul' });
    const midnight = Date.parse('2027-03-02T00:00:00+09:00');
    // The clock stands a millisecond short, so it is the stamps that cross, in the middle of a batch.
    await setClock(midnight - 1);
    const joins = stores.flatMap(({ visitors }) => crowd(500).map(() => visitors.join(queue, {})));
    const tickets = (await Promise.all(joins)).sort((a, b) => a.stamp - b.stamp);

    const day = (date: string, size: number) =>
      crowd(size).map((_, i) => `${date}-${String(i + 1).padStart(6, '0')}`);
    expect(tickets.map(({ number }) => number)).toEqual([...day('20270301', 1024), ...day('20270302', 476)]);
    expect(tickets.findIndex(({ stamp }) => joinedAtMs(stamp) >= midnight)).toBe(1024);
  });

  it.each([
    [
      '23 hours',
      'America/New_York',
      '2027-03-14T00:00-05:00',
      '2027-03-14T23:59:59.999-04:00',
      '20270314',
      '20270315',
    ],
    [
      '25 hours',
      'America/New_York',
      '2027-11-07T00:00-04:00',
      '2027-11-07T23:59:59.999-05:00',
      '20271107',
      '20271108',
    ],
    [
      'no 00:00',
      'America/Havana',
      '2027-03-14T01:00-04:00',
      '2027-03-14T23:59:59.999-04:00',
      '20270314',
      '20270315',
    ],
  ])(
    'counts a day of %s from its first millisecond to its last',
    async (_, timeZone, first, last, date, next) => {
      const store = await open();
      const queue = await create(store, { timeZone, numberFormat });
      const beside = (time: string, ms: number) => new Date(Date.parse(time) + ms).toISOString();
      const numbers = await numbersAt(store, queue, [beside(first, -1), first, last, beside(last, 1)]);
      expect(numbers).toEqual([`${Number(date) - 1}-1`, `${date}-1`, `${date}-2`, `${next}-1`]);
    },
  );

  it('repeats no number when the clock steps back or the zone moves', async () => {
    const store = await open();
    const queue = await create(store, { numberFormat });
    const numbers = await numbersAt(store, queue, [
      '2027-05-01T23:00Z',
      '2027-05-02T01:00Z',
      '2027-05-01T22:00Z',
    ]);
    await store.queues.update(queue, { timeZone: 'Pacific/Honolulu' });
    numbers.push(...(await numbersAt(store, queue, ['2027-05-02T02:00Z', '2027-05-02T11:00Z'])));
    await store.queues.update(queue, { timeZone: 'Pacific/Kiritimati' });
    numbers.push(...(await numbersAt(store, queue, ['2027-05-02T11:01Z'])));
    expect(numbers).toEqual([
      '20270501-1',
      '20270502-1',
      '20270502-2',
      '20270502-3',
      '20270502-4',
      '20270503-1',
    ]);
  });

  it('lets a number outgrow its width, and keeps it when the format changes', async () => {
    const store = await open();
    const queue = await create(store, { numberFormat: '$&|{seq:2}' });
    const tickets = await store.admin.join(queue, crowd(101));
    expect([0, 98, 99, 100].map((i) => tickets[i]?.number)).toEqual(['$&|01', '$&|99', '$&|100', '$&|101']);

    await store.queues.update(queue, { numberFormat: 'B{seq}' });
    await store.visitors.join(queue, {});
    const listed = await (await open()).admin.list(queue, { state: 'waiting', limit: 1000 });
    expect(listed.tickets.slice(-2).map(({ number }) => number)).toEqual(['$&|101', 'B102']);
  });

  it('spends no number on a refused or repeated join', async () => {
    const store = await open();
    const queue = await create(store, { maxWaiting: 2 });
    const first = await store.visitors.join(queue, { userId: 'a' });
    await store.visitors.join(queue, { userId: 'a' });
    await expect(store.admin.join(queue, crowd(2))).rejects.toMatchObject({ code: 'queue_full' });
    await store.visitors.leave(queue, holderOf(first));
    expect((await store.visitors.join(queue, { userId: 'a' })).sequence).toBe(2);
  });

  it('leaves nothing of old days in Redis', async () => {
    const store = await open();
    const queue = await create(store, { retentionSeconds: 1 });
    const footprints = new Set<string>();
    for (let day = 1; day <= 5; day++) {
      await setClock(`2027-06-0${day}T12:00Z`);
      await store.visitors.leave(queue, holderOf(await store.visitors.join(queue, { userId: `day ${day}` })));
      await setClock(`2027-06-0${day}T13:00Z`);
      await store.queues.upkeep(queue);
      const parts = (await redis().keys(`*${queue}*`)).map((key) => key.split('}:')[1]).sort();
      footprints.add(`${parts.join()} ${await redis().hlen(`fairline:{${queue}}:meta`)}`);
    }
    expect([...footprints]).toEqual(['feed,history:day,history:hour,meta,waits 4']);
  });
});

it('gives ids that are unique across queues and replicas, sort by time, and decode as documented', async () => {
  const [first, second] = [await open(), await open()];
  const queues = [await create(first), await create(second)];
  const now = Date.parse('2027-07-01T00:00Z');
  const idsAt = async (time: number, size: number) => {
    await setClock(time);
    const joins = queues.flatMap((queue) =>
      [first, second].map(({ admin }) => admin.join(queue, crowd(size))),
    );
    return (await Promise.all(joins))
      .flat()
      .map(({ stamp, config }) => BigInt(ticketId(stamp, config.shard)));
  };
  const [early, late] = [await idsAt(now, 1000), await idsAt(now + 2, 1)];

  expect(new Set([...early, ...late]).size).toBe(4004);
  expect(late.every((id) => early.every((other) => other < id))).toBe(true);
  const decoded = early.map(
    (id) => `${Date.UTC(2026, 0, 1) + Number(id >> 23n) - now} ${(id >> 10n) & 8191n}`,
  );
  const shards = await Promise.all(queues.map(async (queue) => (await first.loadConfig(queue)).shard));
  const sizes = [...Map.groupBy(decoded, String)].map(([name, ids]) => `${name}: ${ids.length}`);
  expect(sizes.sort()).toEqual(shards.flatMap((shard) => [`0 ${shard}: 1024`, `1 ${shard}: 976`]).sort());
});
