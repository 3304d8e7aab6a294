import fc from 'fast-check';
import { useTimedReplicas } from '../../support/timed-replicas.ts';
import { ticketSteps } from './line.steps.ts';
import { World } from './line.world.ts';
import { settingsSteps, setUpSteps } from './settings.steps.ts';
import { REPLICAS } from './step.ts';

const { unusedQueue, openStore, setClock } = useTimedReplicas(REPLICAS);

// The seed fixes the steps. Lottery draws are the server's own, and differ from run to run.
// To search further: MODEL_SEED=7 MODEL_RUNS=200 npx jest test/integration/model
const seed = Number(process.env.MODEL_SEED ?? 20_260_101);
const numRuns = Number(process.env.MODEL_RUNS ?? 12);
const SHRINK_MS = 30_000;
const RUN_MS = 10_000;

const MUST_HAPPEN = [
  'a lane is added while people wait',
  'waiting to away',
  'admitted to away',
  'away to waiting',
  'away to expired',
  'the away are cleared',
  'left before an opening',
  'a lottery is cleared',
  'a latecomer joins behind a lottery',
];

test(
  'random use of three replicas agrees with the model in every reply, count and pushed rank',
  async () => {
    const store = await openStore();
    const events: string[] = [];
    const steps = fc.array(fc.oneof(...ticketSteps, ...settingsSteps), { maxLength: 120, size: 'max' });
    const property = fc.asyncProperty(fc.noBias(setUpSteps), fc.noBias(steps), async (setUp, sequence) => {
      const world = new World(unusedQueue(), { store, setClock });
      await world.start();
      try {
        await world.play(setUp);
        await world.fill(8);
        await world.play(sequence);
        await world.expectLine(0);
        await world.expectWatchers();
        events.push(...world.model.events);
      } finally {
        await world.close();
      }
    });
    await fc.assert(property, {
      seed,
      numRuns,
      includeErrorInReport: true,
      interruptAfterTimeLimit: numRuns * RUN_MS + SHRINK_MS,
      markInterruptAsFailure: true,
    });
    expect(MUST_HAPPEN.filter((event) => !events.includes(event))).toEqual([]);
  },
  numRuns * RUN_MS + 2 * SHRINK_MS,
);
