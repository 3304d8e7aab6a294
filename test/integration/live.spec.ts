import { Watcher } from '../support/watcher.ts';
import { ADMIN_TOKEN } from '../support/replica.ts';
import { useDeployment } from './deployment.ts';
import { eventually, shows } from './eventually.ts';
import { at, ranksOf } from './sequences.ts';

const deployment = useDeployment([{}, {}]);

/** Changes go through the first replica and watchers are on the second. */
async function line(count: number) {
  const queue = await deployment.queue({ title: 'Sale' });
  const tickets = await queue.fill(count);
  const watchAt = (index: number) => deployment.watch(queue.via(deployment.replica(1)), at(tickets, index));
  return { queue, tickets, watchAt };
}

test('a watcher gets its ticket and the queue on connecting', async () => {
  const { queue, tickets, watchAt } = await line(2);
  const watcher = await watchAt(1);
  expect(watcher.tickets).toMatchObject([
    { id: at(tickets, 1).id, queue: queue.name, state: 'waiting', rank: 2 },
  ]);
  await eventually(() => {
    expect(watcher.queues).toMatchObject([{ name: queue.name, title: 'Sale', status: 'open' }]);
  });
});

test('when B leaves from A, B, C, D, then C and D are pushed 2 and 3, and A nothing', async () => {
  const { queue, tickets, watchAt } = await line(4);
  const [a, b, c, d] = await Promise.all([watchAt(0), watchAt(1), watchAt(2), watchAt(3)]);
  await queue.leave(at(tickets, 1));
  await Promise.all([shows(b, 'left'), shows(c, 'waiting', 2), shows(d, 'waiting', 3)]);
  expect([a, b, c, d].map(({ ranks }) => ranksOf(ranks))).toEqual([[], [], [2], [3]]);
});

test('each change of state is pushed with its details, to every tab', async () => {
  const { queue, tickets, watchAt } = await line(2);
  const ticket = at(tickets, 0);
  const [tab, secondTab, behind] = await Promise.all([
    watchAt(0),
    deployment.watch(queue, ticket),
    watchAt(1),
  ]);
  const settle = (state: string, rank: number | null, rankBehind: number) =>
    Promise.all([
      shows(tab, state, rank),
      shows(secondTab, state, rank),
      shows(behind, 'waiting', rankBehind),
    ]);
  const { expiresAt } = at((await queue.drain(1, { desk: '2' })).admitted, 0);
  await settle('admitted', null, 1);
  await queue.act('requeue', ticket);
  await settle('waiting', 1, 2);
  await queue.remove(ticket, { reason: 'Duplicate' });
  await settle('removed', null, 1);
  for (const { tickets: pushed } of [tab, secondTab]) {
    expect(pushed).toMatchObject([
      { state: 'waiting' },
      { state: 'admitted', desk: '2', expiresAt },
      { state: 'waiting' },
      { state: 'removed', reason: 'Duplicate' },
    ]);
  }
});

test('a visitor who is called again to another desk is told', async () => {
  const { queue, tickets, watchAt } = await line(1);
  await queue.drain(1, { desk: '2' });
  const watcher = await watchAt(0);
  await queue.act('admit', at(tickets, 0), { desk: '5' });
  await eventually(() => {
    expect(watcher.tickets.at(-1)).toMatchObject({ state: 'admitted', desk: '5' });
  });
});

test('closing with "Sold out" reaches every watcher', async () => {
  const { queue, watchAt } = await line(3);
  const watchers = await Promise.all([0, 1, 2].map(watchAt));
  await queue.update({ status: 'closed', message: 'Sold out' });
  await queue.clear({ reason: 'Sold out' });
  await eventually(() => {
    for (const { queues, tickets } of watchers) {
      expect(queues.at(-1)).toMatchObject({ status: 'closed', message: 'Sold out' });
      expect(tickets.at(-1)).toMatchObject({ state: 'removed', reason: 'Sold out' });
    }
  });
});

test('a watcher far behind the first thousand gets its exact rank too', async () => {
  const { queue, tickets, watchAt } = await line(2500);
  const watcher = await watchAt(2399);
  await queue.drain(1000);
  await Promise.all([1500, 2398, 2400].map((index) => queue.leave(at(tickets, index))));
  await shows(watcher, 'waiting', 1398);
});

test('a disconnect, or anything that a client emits, leaves the ticket as it was', async () => {
  const { queue, tickets, watchAt } = await line(2);
  const first = await watchAt(1);
  first.socket.emit('ticket', { ...at(tickets, 1), state: 'admitted' });
  first.close();
  await queue.drain(1);
  expect((await watchAt(1)).shown).toEqual({ state: 'waiting', rank: 1 });
});

test('deleting a queue lets go of its watchers', async () => {
  const { queue, watchAt } = await line(1);
  const watcher = await watchAt(0);
  await queue.destroy();
  await eventually(() => {
    expect(watcher.socket.connected).toBe(false);
  });
});

test('a bad handshake is refused with a code and a cause, and the replica serves on', async () => {
  const { queue, tickets, watchAt } = await line(1);
  const { token, id } = at(tickets, 0);
  const elsewhere = await (await deployment.queue()).join();
  const refusals = [
    [{ queue: queue.name }, /^unauthorized: .*token/i],
    [{ queue: queue.name, token: id }, /^unauthorized: .*token/i],
    [{ queue: queue.name, token: ADMIN_TOKEN }, /^unauthorized: .*token/i],
    [{ queue: queue.name, token: elsewhere.token }, /^unauthorized: .*token/i],
    [{ queue: queue.name, token: { token } }, /^(unauthorized|invalid_request): .*token/i],
    [{ token }, /^invalid_request: .*queue/i],
    [{ queue: [queue.name], token }, /^invalid_request: .*queue/i],
    [{ queue: deployment.unusedQueue().name, token }, /^(queue_not_found|unauthorized): .*queue/i],
  ] as const;
  for (const [auth, expected] of refusals) {
    const outcome = await new Watcher(deployment.replica(1).url, auth).ready().then(
      (watcher) => {
        watcher.close();
        return 'connected';
      },
      (error: unknown) => {
        const { code, detail } = error as { code: string; detail: string };
        return `${code}: ${detail}`;
      },
    );
    expect(outcome).toMatch(expected);
  }
  await shows(await watchAt(0), 'waiting', 1);
});

test('long polling is not offered', async () => {
  const { queue, tickets } = await line(1);
  const watcher = new Watcher(queue.url, { queue: queue.name, token: at(tickets, 0).token }, 'polling');
  await expect(watcher.ready()).rejects.toMatchObject({ description: 400 });
});
