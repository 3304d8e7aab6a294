import fc from 'fast-check';
import type { JoinedTicket, Ticket } from '#protocol';
import { bodyOf, type QueueApi } from '../../support/api.ts';
import { at, inArrivalOrder, oneTo } from '../sequences.ts';
import { outcomeOf, TRANSITIONS, type Action, type Place } from './line.model.ts';
import { expectConflict, step } from './step.ts';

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
  const place = held ?? world.model.add(body, { visitor });
  if (held) world.model.show(held, true);
  else world.model.admitNewcomers(1, true);
  expect(body).toMatchObject(world.model.view(place));
  place.token = body.token;
});

export const bulkJoin = step(
  'bulk join',
  { entrants: fc.array(fc.tuple(identity, fc.nat(5)), { minLength: 1, maxLength: 6 }) },
  async (world, { entrants, via }) => {
    const { model } = world;
    const visitors = entrants.map(([userId, lane]) => ({
      userId,
      lane: model.lanes[lane % (model.lanes.length + 1)],
    }));
    const tickets = await world.via(via).bulkJoin(visitors);
    const known = model.places.length;
    const places = visitors.map(({ userId, lane }, index) => {
      const visitor = userId && `user:${userId}`;
      const held = model.heldBy(visitor);
      if (held) model.show(held, false);
      return held ?? model.add(at(tickets, index), { visitor, userId, lane });
    });
    model.admitNewcomers(model.places.length - known, false);
    expect(tickets).toMatchObject(places.map((place) => model.view(place)));
    expect(tickets.map(({ userId }) => userId)).toEqual(visitors.map(({ userId }) => userId));
  },
);

const read = step(
  'read',
  { target: choice, peek: fc.constantFrom(false, false, true) },
  async (world, { target, peek, via }) => {
    const place = world.pick(target);
    const ticket = await bodyOf(
      world.via(via).visitor('GET', peek ? '/ticket?peek=true' : '/ticket', { token: place.token }),
    );
    await world.noteSeen(place);
    if (!peek) world.model.show(place, true);
    expect(ticket).toMatchObject(world.model.view(place));
    await world.settle();
    const seenByAdmin = await world.via(via + 1).ticket(place);
    expect(seenByAdmin).toMatchObject(world.model.view(place));
    expect(seenByAdmin.userId).toBe(place.userId);
  },
);

function perform(queue: QueueApi, action: Action, place: Place): Promise<Ticket> {
  return action === 'leave' || action === 'remove' ? queue[action](place) : queue.act(action, place);
}

const act = step(
  'act',
  { action: fc.constantFrom(...(Object.keys(TRANSITIONS) as Action[])), target: choice },
  async (world, { action, target, via }) => {
    const place = world.pick(target);
    const outcome = outcomeOf(action, place.state, world.model.beforeOpening);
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
  if (world.model.beforeOpening) return expectConflict(world.via(via).drain(count));
  const front = world.model.waiting().slice(0, count);
  world.model.move(front, 'admitted');
  expect(await world.via(via).drain(count)).toMatchObject({
    admitted: front.map((place) => world.model.view(place)),
    waiting: world.model.waiting().length,
  });
});

const drainAll = step('drain all', {}, async (world, { via }) => {
  if (world.model.beforeOpening) return expectConflict(world.via(via).drainAll());
  const waiting = world.model.waiting();
  world.model.move(waiting, 'admitted');
  expect(await world.via(via).drainAll()).toEqual({ admittedCount: waiting.length, waiting: 0 });
});

export const clear = step('clear', {}, async (world, { via }) => {
  const cleared = world.model.inState('waiting', 'away');
  if (cleared.some(({ state }) => state === 'away')) world.model.events.add('the away are cleared');
  if (cleared.length > 0 && world.model.beforeOpening) world.model.events.add('a lottery is cleared');
  world.model.move(cleared, 'removed');
  expect(await world.via(via).clear()).toEqual({ removedCount: cleared.length });
});

const connect = step('watch', { target: choice }, async (world, { target, via }) => {
  const place = world.pick(target);
  const watcher = await world.watch(place, via);
  expect(watcher.tickets[0]).toMatchObject(world.model.view(place));
  await world.noteSeen(place);
});

/**
 * Watchers connect while others leave, join and are drained, all at once. Those who leave stand behind
 * those who are drained, and admission is paused, so the end is the same in whatever order the requests land.
 */
const burst = step(
  'burst',
  { drained: fc.nat(2), stride: fc.integer({ min: 2, max: 4 }), joins: fc.integer({ min: 2, max: 8 }) },
  async (world, { drained, stride, joins, via }) => {
    const { paused, beforeOpening } = world.model;
    await world.setPaused(via, true);
    const waiting = world.model.waiting();
    const front = waiting.slice(0, beforeOpening ? 0 : drained);
    const watched = waiting.slice(-5);
    // A mark of presence from a handshake could land after its ticket had moved on, so none may be needed.
    await Promise.all(
      watched.map((place) =>
        world
          .via(via)
          .read(place)
          .then(() => world.noteSeen(place)),
      ),
    );
    const leaving = waiting.slice(drained).filter((_, index) => index % stride === 0);
    const connecting = watched.map((place, index) => world.watch(place, via + index));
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
    for (const [index, place] of beforeOpening ? [] : waiting.entries()) {
      const gone = [...front, ...leaving].filter((other) => waiting.indexOf(other) < index).length;
      for (const moved of oneTo(gone)) place.ranksHeld.add(index + 1 - moved);
    }
    await world.setPaused(via, paused);
  },
);

const compare = step('compare', {}, async (world, { via }) => {
  await world.expectLine(via);
  await world.expectWatchers();
});

export const ticketSteps = [
  { arbitrary: join, weight: 12 },
  { arbitrary: bulkJoin, weight: 12 },
  { arbitrary: read, weight: 12 },
  { arbitrary: act, weight: 20 },
  { arbitrary: drain, weight: 3 },
  { arbitrary: drainAll, weight: 1 },
  { arbitrary: clear, weight: 1 },
  { arbitrary: connect, weight: 10 },
  { arbitrary: burst, weight: 3 },
  { arbitrary: compare, weight: 3 },
];
