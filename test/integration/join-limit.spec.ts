import type { JoinedTicket } from '#protocol';
import type { QueueApi } from '../support/api.ts';
import { useDeployment } from './deployment.ts';
import { oneTo } from './sequences.ts';

// The second replica does not trust loopback, where the tests call from.
const deployment = useDeployment([{}, { FAIRLINE_TRUST_PROXY: '192.0.2.0/24' }]);

function joinFrom(queue: QueueApi, address: string, key?: string) {
  return queue.visitor<JoinedTicket>('POST', '/tickets', { key, headers: { 'x-forwarded-for': address } });
}

async function statusesFrom(queue: QueueApi, addresses: string[]) {
  const statuses = [];
  for (const address of addresses) statuses.push((await joinFrom(queue, address)).status);
  return statuses;
}

test('an address over its limit gets 429 with Retry-After and no ticket, even all at once', async () => {
  const queue = await deployment.queue({ joinsPerMinutePerIp: 3 });
  const replies = await Promise.all(
    oneTo(30).map((turn) =>
      queue.visitor('POST', '/tickets', { key: turn % 2 ? crypto.randomUUID() : undefined }),
    ),
  );
  const refused = replies.filter(({ status }) => status !== 201);
  expect(refused).toHaveLength(27);
  for (const { status, body, headers } of refused) {
    expect([status, body.code]).toEqual([429, 'rate_limited']);
    expect(oneTo(60).map(String)).toContain(headers['retry-after']);
  }
  expect(await queue.describe()).toMatchObject({ joined: 3 });
});

test.each([
  ['each IPv4 address apart', ['198.51.100.1', '198.51.100.2', '198.51.100.1']],
  ['IPv6 by its /64', ['2001:db8:0:1::1', '2001:db8:0:2::1', '2001:DB8:0:1:ffff:0:0:9']],
  ['IPv4 inside IPv6 as IPv4', ['::ffff:198.51.100.1', '::ffff:198.51.100.2', '198.51.100.1']],
  [
    'the hop that the proxy saw, not what the client claims',
    ['198.51.100.1', '198.51.100.2', '203.0.113.9, 198.51.100.1'],
  ],
  [
    'an address whatever port the proxy adds',
    ['198.51.100.1:4001', '198.51.100.2:4001', '198.51.100.1:4002'],
  ],
])('the limit counts %s', async (_, addresses) => {
  const queue = await deployment.queue({ joinsPerMinutePerIp: 1 });
  expect(await statusesFrom(queue, addresses)).toEqual([201, 201, 429]);
});

test('a forwarded value that is no address still joins, and is still limited', async () => {
  const queue = await deployment.queue({ joinsPerMinutePerIp: 1 });
  expect(await statusesFrom(queue, ['unknown', 'unknown'])).toEqual([201, 429]);
});

test('X-Forwarded-For counts only from a trusted proxy', async () => {
  const queue = (await deployment.queue({ joinsPerMinutePerIp: 1 })).via(deployment.replica(1));
  expect(await statusesFrom(queue, ['198.51.100.1', '198.51.100.2'])).toEqual([201, 429]);
});

test('repeats, reads and admins are never counted and never refused', async () => {
  const queue = await deployment.queue({ joinsPerMinutePerIp: 2 });
  const key = crypto.randomUUID();
  const ticket = await queue.join(key);
  const uncounted = () =>
    Promise.all(
      oneTo(5).flatMap(() => [queue.join(key), queue.read(ticket), queue.summary(), queue.fill(2)]),
    );
  await uncounted();
  await queue.join();
  await expect(queue.join()).rejects.toMatchObject({ code: 'rate_limited' });
  await uncounted();
  expect(await queue.describe()).toMatchObject({ joined: 22 });
});

test('a join that a closed queue refused is not counted', async () => {
  const queue = await deployment.queue({ joinsPerMinutePerIp: 1, status: 'closed' });
  await expect(queue.join()).rejects.toMatchObject({ code: 'queue_closed' });
  await queue.update({ status: 'open' });
  expect(await queue.join()).toMatchObject({ rank: 1 });
});

test('each queue has its own limit, which can be lifted while people wait', async () => {
  const queue = await deployment.queue({ joinsPerMinutePerIp: 1 });
  await (await deployment.queue({ joinsPerMinutePerIp: 1 })).join();
  await queue.join();
  await expect(queue.join()).rejects.toMatchObject({ code: 'rate_limited' });
  await queue.update({ joinsPerMinutePerIp: null });
  expect(await queue.join()).toMatchObject({ rank: 2 });
});

test('by default, 5,000 students behind one address join together and poll with no refusal', async () => {
  const queue = await deployment.queue();
  const students = oneTo(50).map(async () => {
    for (let turn = 0; turn < 100; turn++) await queue.read(await queue.join(crypto.randomUUID()));
  });
  await Promise.all(students);
  expect(await queue.describe()).toMatchObject({ counts: { waiting: 5000 } });
});
