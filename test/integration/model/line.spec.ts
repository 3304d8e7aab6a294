import fc from 'fast-check';
import { useDeployment } from '../deployment.ts';
import { anyStep } from './line.steps.ts';
import { World } from './line.world.ts';

const deployment = useDeployment([{}, {}]);

// To search further: MODEL_SEED=7 MODEL_RUNS=200 npx jest test/integration/model
const seed = Number(process.env.MODEL_SEED ?? 20_260_101);
const numRuns = Number(process.env.MODEL_RUNS ?? 12);
const SHRINK_MS = 30_000;
const RUN_MS = 3000;

test(
  'random use of two replicas agrees with the model in every reply, count and pushed rank',
  async () => {
    const steps = fc.array(anyStep, { maxLength: 100, size: 'max' });
    const property = fc.asyncProperty(fc.noBias(steps), async (sequence) => {
      const queue = await deployment.queue();
      const world = new World([queue, queue.via(deployment.replica(1))]);
      try {
        for (const ticket of await queue.fill(8)) world.model.add(ticket);
        for (const [index, step] of sequence.entries()) {
          await step.run(world);
          await world.expectCounts(index);
        }
        await world.expectLine(0);
        await world.expectWatchers();
      } finally {
        world.close();
      }
    });
    await fc.assert(property, {
      seed,
      numRuns,
      includeErrorInReport: true,
      interruptAfterTimeLimit: numRuns * RUN_MS + SHRINK_MS,
      markInterruptAsFailure: true,
    });
  },
  numRuns * RUN_MS + 2 * SHRINK_MS,
);
