import fc from 'fast-check';
import type { JoinedTicket, Ticket } from '#protocol';
import type { QueueApi } from '../../support/api.ts';
import { at, inArrivalOrder, oneTo } from '../sequences.ts';
import { outcomeOf, TRANSITIONS, type Action, type Place } from './line.model.ts';
import type { World } from './line.world.ts';

/** Does one thing to the real queue and to the model, and compares the replies. */
export interface Step {
  run(world: World): Promise<void>;
  toString(): string;
}

/** Every step also gets `via`, which picks its replica. */
function step<Input>(
  name: string,
  fields: { [Field in keyof Input]: fc.Arbitrary<Input[Field]> },
  run: (world: World, input: Input & { via: number }) => Promise<void>,
): fc.Arbitrary<Step> {
  return fc.tuple(fc.record<Input>(fields), fc.nat(1)).map(([input, via]) => ({
    run: (world) => run(world, { ...input, via }),
    toString: () => `${name} ${JSON.stringify({ ...input, via })}`,
  }));
}

const choice = fc.noBias(fc.nat(999));
// Keys and user ids are drawn from the same few strings, which must never be taken for each other.
const identity = fc.option(
  fc.nat(7).map((index) => `the-same-visitor-${String(index)}`),
  { nil: undefined, freq: 3 },
);

const join = step('join', { key: identity }, async (world, { key, via }) => {
  const visitor = key && `key:${key}`;
  const held = world.model.heldBy(visitor);
  const { status, body } = await world.via(via).visitor<JoinedTicket>('POST', '/tickets', { key });
  expect(status).toBe(held ? 200 : 201);
  const place = held ?? world.model.add(body, visitor);
  expect(body).toMatchObject(world.model.view(place));
  place.token = body.token;
});

const bulkJoin = step(
  'bulk join',
  { userIds: fc.array(identity, { minLength: 1, maxLength: 6 }) },
  async (world, { userIds, via }) => {
    const tickets = await world.via(via).bulkJoin(userIds.map((userId) => ({ userId })));
    const places = userIds.map((userId, index) => {
      const visitor = userId && `user:${userId}`;
      return world.model.heldBy(visitor) ?? world.model.add(at(tickets, index), visitor, userId);
    });
    expect(tickets).toMatchObject(places.map((place) => world.model.view(place)));
    expect(tickets.map(({ userId }) => userId)).toEqual(userIds);
  },
);

const read = step('read', { target: choice }, async (world, { target, via }) => {
  const place = world.pick(target);
  expect(await world.via(via).read(place)).toMatchObject(world.model.view(place));
  const seenByAdmin = await world.via(via + 1).ticket(place);
  expect(seenByAdmin).toMatchObject(world.model.view(place));
  expect(seenByAdmin.userId).toBe(place.userId);
});

function perform(queue: QueueApi, action: Action, place: Place): Promise<Ticket> {
  return action === 'leave' || action === 'remove' ? queue[action](place) : queue.act(action, place);
}

const act = step(
  'act',
  { action: fc.constantFrom(...(Object.keys(TRANSITIONS) as Action[])), target: choice },
  async (world, { action, target, via }) => {
    const place = world.pick(target);
    const outcome = outcomeOf(action, place.state);
    const reply = perform(world.via(via), action, place);
    if (outcome === 'conflict' || outcome === 'not_admitted') {
      await expect(reply).rejects.toMatchObject({ code: outcome });
      return;
    }
    if (outcome !== 'unchanged') world.model.move([place], outcome);
    expect(await reply).toMatchObject(world.model.view(place));
  },
);

const drain = step('drain', { count: fc.integer({ min: 1, max: 4 }) }, async (world, { count, via }) => {
  const front = world.model.waiting().slice(0, count);
  world.model.move(front, 'admitted');
  expect(await world.via(via).drain(count)).toMatchObject({
    admitted: front.map((place) => world.model.view(place)),
    waiting: world.model.waiting().length,
  });
});

const drainAll = step('drain all', {}, async (world, { via }) => {
  const waiting = world.model.waiting();
  world.model.move(waiting, 'admitted');
  expect(await world.via(via).drainAll()).toEqual({ admittedCount: waiting.length, waiting: 0 });
});

const clear = step('clear', {}, async (world, { via }) => {
  const waiting = world.model.waiting();
  world.model.move(waiting, 'removed');
  expect(await world.via(via).clear()).toEqual({ removedCount: waiting.length });
});

const connect = step('watch', { target: choice }, async (world, { target, via }) => {
  const place = world.pick(target);
  const watcher = await world.watch(place, via);
  expect(watcher.tickets[0]).toMatchObject(world.model.view(place));
});

/**
 * Watchers connect while others leave, join and are drained, all at once. Those who leave stand behind
 * those who are drained, so the end is the same in whatever order the requests land.
 */
const burst = step(
  'burst',
  { drained: fc.nat(2), stride: fc.integer({ min: 2, max: 4 }), joins: fc.integer({ min: 2, max: 8 }) },
  async (world, { drained, stride, joins, via }) => {
    const waiting = world.model.waiting();
    const front = waiting.slice(0, drained);
    const leaving = waiting.slice(drained).filter((_, index) => index % stride === 0);
    const connecting = waiting.slice(-5).map((place, index) => world.watch(place, via + index));
    // A handshake takes several round trips. Changes sent one after another are spread across them.
    const leaveInTurn = async (): Promise<void> => {
      for (const [index, place] of leaving.entries()) await world.via(via + index).leave(place);
    };
    const [joined] = await Promise.all([
      Promise.all(oneTo(joins).map((index) => world.via(index).join())),
      leaveInTurn(),
      front.length > 0 && Promise.race(connecting).then(() => world.via(via).drain(front.length)),
      ...connecting,
    ]);
    for (const ticket of inArrivalOrder(joined)) world.model.add(ticket);
    world.model.move(leaving, 'left');
    world.model.move(front, 'admitted');
    // Another order could have shown any rank on the way, even to somebody who then went.
    for (const [index, place] of waiting.entries()) {
      const gone = [...front, ...leaving].filter((other) => waiting.indexOf(other) < index).length;
      for (const moved of oneTo(gone)) place.ranksHeld.add(index + 1 - moved);
    }
  },
);

const compare = step('compare', {}, async (world, { via }) => {
  await world.expectLine(via);
  await world.expectWatchers();
});

export const anyStep = fc.oneof(
  { arbitrary: join, weight: 12 },
  { arbitrary: bulkJoin, weight: 8 },
  { arbitrary: read, weight: 6 },
  { arbitrary: act, weight: 24 },
  { arbitrary: drain, weight: 6 },
  { arbitrary: drainAll, weight: 1 },
  { arbitrary: clear, weight: 1 },
  { arbitrary: connect, weight: 10 },
  { arbitrary: burst, weight: 4 },
  { arbitrary: compare, weight: 3 },
);
