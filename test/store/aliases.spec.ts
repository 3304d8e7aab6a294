import fc from 'fast-check';
import { hasEnded } from '#protocol';
import type { QueueStore, StoredTicket } from '#queue';
import { readLuaFile } from '../../libs/queue/src/scripts/script-source.ts';
import { holderOf, useStores } from '../support/store.ts';

const { open, create, setClock, redis } = useStores();

/** Starts every search at one name, so that visitors collide as they would in a crowded queue. */
function crowdedStore() {
  const crowding = `local claim = claimAliases
    claimAliases = function(queue, tickets, starts)
      for i = 1, #starts do starts[i] = starts[i] % 2 end
      claim(queue, tickets, starts)
    end\n`;
  return open({ 'lib/alias': readLuaFile('lib/alias') + crowding });
}

const users = (size: number) => Array.from({ length: size }, (_, i) => ({ userId: `user-${i}` }));

it("keeps a visitor's alias through retries and rejoins, and never shares one", async () => {
  const stores = [await crowdedStore(), await crowdedStore()];
  const step = fc.record({
    user: fc.nat(29),
    via: fc.nat(1),
    action: fc.constantFrom('join', 'join', 'leave', 'wait'),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 60, maxLength: 150 }), async (steps) => {
    let now = Date.now();
    await setClock(now);
    const queue = await create(stores[0] as QueueStore, { retentionSeconds: 10 });
    const latest = new Map<number, StoredTicket>();
    for (const { user, via, action } of steps) {
      const store = stores[via] as QueueStore;
      const before = latest.get(user);
      if (action === 'join') {
        const ticket = await store.visitors.join(queue, { userId: String(user) });
        expect(ticket.alias).toBe(before?.alias ?? ticket.alias);
        latest.set(user, ticket);
      } else if (action === 'leave' && before) {
        latest.set(user, await store.visitors.leave(queue, holderOf(before)));
      } else {
        await setClock((now += 1000));
        await store.queues.upkeep(queue);
        for (const [id, { state, sinceMs }] of latest)
          if (hasEnded(state) && sinceMs + 10_000 <= now) latest.delete(id);
      }
      expect(new Set([...latest.values()].map(({ alias }) => alias)).size).toBe(latest.size);
      expect(await redis().hlen(`fairline:{${queue}}:aliases`)).toBe(latest.size);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 20 });
});

it('gives the same visitors unrelated aliases in another queue', async () => {
  const store = await open();
  const userIds = fc.uniqueArray(fc.string({ unit: 'grapheme', minLength: 1 }), {
    minLength: 200,
    maxLength: 200,
  });
  const property = fc.asyncProperty(userIds, async (ids) => {
    const entrants = ids.map((userId) => ({ userId }));
    const wordsIn = async () =>
      (await store.admin.join(await create(store), entrants)).map(({ alias }) => alias.split(' '));
    const [here, there] = [await wordsIn(), await wordsIn()];
    // By chance 200 / 128 share each word; 15 is beyond one in a billion.
    for (const part of [0, 1])
      expect(here.filter((words, i) => words[part] === there[i]?.[part]).length).toBeLessThan(15);
  });
  await fc.assert(property, { seed: 3, numRuns: 5 });
});

it('chooses the same free name for a visitor whoever else has come and gone', async () => {
  const store = await open();
  const queue = await create(store, { retentionSeconds: 1 });
  const [alone] = await store.admin.join(queue, [{ userId: 'me' }]);
  const others = await store.admin.join(queue, users(1000));
  await store.visitors.leave(queue, holderOf(alone as StoredTicket));
  await setClock(Date.now() + 5000);
  await store.queues.upkeep(queue);
  expect(await redis().hlen(`fairline:{${queue}}:aliases`)).toBe(others.length);
  expect((await store.visitors.join(queue, { userId: 'me' })).alias).toBe(alone?.alias);
});

it('adds ever larger suffixes as names run short, and speaks the language of the queue', async () => {
  const store = await crowdedStore();
  const queue = await create(store, { aliasLanguage: 'ko' });
  const aliases = (await store.admin.join(queue, users(40))).map(({ alias }) => alias);
  const suffixes = aliases.map(
    (alias) => /^\p{sc=Hangul}+ \p{sc=Hangul}+( \d+)?$/u.exec(alias)?.[1]?.trim() ?? 'none',
  );
  expect(new Set(suffixes)).toEqual(new Set(['none', '2', '1000']));

  await store.queues.update(queue, { aliasLanguage: 'en' });
  await store.admin.empty(queue, { action: 'remove' });
  const [known, stranger] = await store.admin.join(queue, [{ userId: 'user-0' }, { userId: 'new' }]);
  expect([known?.alias, stranger?.alias]).toEqual([aliases[0], expect.stringMatching(/^[A-Z][a-z]+ [A-Z]/)]);
});
