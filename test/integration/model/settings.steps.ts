import fc from 'fast-check';
import { at } from '../sequences.ts';
import { bulkJoin, clear } from './line.steps.ts';
import { expectConflict, inTurn, step } from './step.ts';

const passTime = step(
  'pass time',
  { seconds: fc.constantFrom(100, 200, 300, 400, 700) },
  (world, { seconds }) => world.setClock(world.model.now + seconds),
);

const setCapacity = step(
  'set capacity',
  { capacity: fc.constantFrom(null, 1, 2, 3, 5) },
  async (world, { capacity, via }) => {
    await world.update(via, { capacity });
    world.model.capacity = capacity;
  },
);

const setStatus = step(
  'set status',
  { status: fc.constantFrom('open', 'open', 'paused') },
  (world, { status, via }) => world.setPaused(via, status === 'paused'),
);

const addLane = step('add lane', { position: fc.nat(7) }, async (world, { position, via }) => {
  const { model } = world;
  const lane = ['staff', 'members', 'presale', 'press'].find((name) => !model.lanes.includes(name));
  if (lane === undefined) return;
  const lanes = model.lanes.toSpliced(position % model.lanes.length, 0, lane);
  await world.update(via, { lanes });
  model.lanes = lanes;
  if (model.waiting().length > 0) model.events.add('a lane is added while people wait');
});

const disturbLanes = step(
  'disturb lanes',
  { change: fc.constantFrom('drop the first', 'reverse') },
  async (world, { change, via }) => {
    const { model } = world;
    if (model.lanes.length === 1) return;
    const lanes = change === 'reverse' ? model.lanes.toReversed() : model.lanes.slice(1);
    const reply = world.update(via, { lanes });
    if (model.inState('waiting', 'away').length > 0) return expectConflict(reply);
    await reply;
    model.lanes = lanes;
  },
);

/** Moves the opening that is ahead, even to now, or else asks for a new one. */
const schedule = step('schedule', { choice: fc.nat(2) }, async (world, { choice, via }) => {
  const { model } = world;
  const opensAt = model.now + at(model.beforeOpening ? [0, 0, 200] : [100, 300, 700], choice);
  const reply = world.update(via, { opensAt: new Date(opensAt * 1000).toISOString() });
  if (!model.beforeOpening && model.inState('waiting', 'away').length > 0) return expectConflict(reply);
  await reply;
  const seed = await world.secretSeed();
  expect(seed === model.seed).toBe(model.beforeOpening);
  Object.assign(model, { opensAt, seed });
});

/** How a run begins, before anybody joins. */
export const setUpSteps = fc
  .tuple(setCapacity, fc.array(addLane, { maxLength: 2 }), fc.array(schedule, { maxLength: 1 }))
  .map((steps) => steps.flat());

export const settingsSteps = [
  { arbitrary: passTime, weight: 12 },
  { arbitrary: setCapacity, weight: 3 },
  { arbitrary: setStatus, weight: 1 },
  { arbitrary: addLane, weight: 2 },
  { arbitrary: disturbLanes, weight: 2 },
  { arbitrary: schedule, weight: 2 },
  { arbitrary: inTurn(clear, schedule, bulkJoin, bulkJoin), weight: 2 },
  { arbitrary: inTurn(clear, disturbLanes), weight: 1 },
];
