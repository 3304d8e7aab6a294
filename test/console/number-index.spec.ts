import fc from 'fast-check';
import type { StoredTicket } from '#queue';
import { holderOf, useStores } from '../support/store.ts';

const { open, create, setClock, redis } = useStores();

test('every kept ticket is found by its number, and the index goes with the last, in any order', async () => {
  const store = await open();
  const batches = fc.array(
    fc.record({
      afterMs: fc.constantFrom(0, 1, 2, 86_400_000),
      endRounds: fc.array(fc.nat(3), { minLength: 1, maxLength: 40, size: 'max' }),
    }),
    { minLength: 1, maxLength: 5 },
  );
  const property = fc.asyncProperty(batches, async (joins) => {
    let nowMs = Date.parse('2027-03-01T23:59:59.998Z');
    await setClock(nowMs);
    const queue = await create(store, { retentionSeconds: 60 });
    const tickets: (StoredTicket & { endRound?: number })[] = [];
    for (const { afterMs, endRounds } of joins) {
      await setClock((nowMs += afterMs));
      const joined = await store.admin.join(
        queue,
        endRounds.map(() => ({})),
        {},
      );
      tickets.push(...joined.map((ticket, i) => Object.assign(ticket, { endRound: endRounds[i] })));
    }
    for (let round = 0; round <= 3; round++) {
      const found = await Promise.all(tickets.map(({ number }) => store.finder.byNumber(queue, number)));
      expect(found.map((matches) => matches.map(({ key }) => key))).toEqual(
        tickets.map(({ key, endRound = 0 }) => (endRound >= round ? [key] : [])),
      );
      const ending = tickets.filter(({ endRound }) => endRound === round);
      await Promise.all(ending.map((ticket) => store.visitors.leave(queue, holderOf(ticket))));
      await setClock((nowMs += 61_000));
      await store.queues.upkeep(queue);
    }
    expect(await redis().exists(`fairline:{${queue}}:numbers`)).toBe(0);
  });
  await fc.assert(property, { seed: 6, numRuns: 15 });
});
