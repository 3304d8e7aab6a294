import type { JoinedTicket } from '#protocol';
import { useDeployment } from './deployment.ts';
import { inArrivalOrder, oneTo } from './sequences.ts';

const deployment = useDeployment([{}, {}]);

test('100,000 joins with repeats over two replicas get numbers 1 to 100,000 and different aliases', async () => {
  // A zone in which it is now about noon, so that no midnight falls within the test.
  const offset = new Date().getUTCHours() - 12;
  const first = await deployment.queue({ timeZone: `Etc/GMT${offset < 0 ? '' : '+'}${offset}` });
  const replicas = [first, first.via(deployment.replica(1))];
  const byVisitor = new Map<string, JoinedTicket>();
  const note = (visitor: string, ticket: JoinedTicket) => {
    const { id, number, alias } = byVisitor.get(visitor) ?? ticket;
    if (id !== ticket.id || number !== ticket.number || alias !== ticket.alias)
      throw new Error(`${visitor} changed`);
    byVisitor.set(visitor, ticket);
  };
  for (let from = 0; from < 100_000; from += 1000) {
    const key = (n: number) => `a-visitors-own-key-${from + n}`;
    await Promise.all(
      // Of each thousand, 40 join by key through both replicas, and 40 of the users are sent by both.
      replicas.flatMap((queue, side) => [
        ...oneTo(40).map(async (n) => note(key(n), await queue.join(key(n)))),
        queue
          .bulkJoin(oneTo(500).map((n) => ({ userId: String(from + side * 460 + n) })))
          .then((tickets) => tickets.forEach((ticket) => note(String(ticket.userId), ticket))),
      ]),
    );
  }
  const tickets = inArrivalOrder([...byVisitor.values()]);
  expect(tickets.map(({ sequence }) => sequence)).toEqual(oneTo(100_000));
  expect(tickets.at(-1)?.number).toMatch(/^\d{8}-100000$/);
  expect(new Set(tickets.map(({ alias }) => alias)).size).toBe(100_000);
  expect(tickets.slice(0, 100).filter(({ alias }) => /\d/.test(alias))).toEqual([]);
  expect((await first.describe()).joined).toBe(100_000);
});

test.each([
  [{ timeZone: 'Asia/Soul' }, /timeZone .*no zone has that name/],
  [{ timeZone: 'IST' }, /timeZone .*ambiguous/],
  [{ timeZone: '+09:00' }, /timeZone .*ambiguous/],
  [{ numberFormat: '{date}' }, /numberFormat .*lacks \{seq\}/],
  [{ numberFormat: '{seq}-{seq:2}' }, /more than once/],
  [{ numberFormat: '{day}-{seq}' }, /"\{day\}" is none of/],
  [{ numberFormat: '{seq:0}' }, /width of 1 to 15/],
  [{ numberFormat: 'A{seq' }, /"\{seq" is none of/],
  [{ aliasLanguage: 'fr' }, /aliasLanguage .*en, ko/],
])('%j is refused with its cause', async (json, cause) => {
  const queue = await deployment.queue();
  const before = await queue.describe();
  const { status, body } = await queue.admin('PATCH', '', { json });
  expect([status, body.detail]).toEqual([400, expect.stringMatching(cause)]);
  expect(await queue.describe()).toEqual(before);
});
