import assert from 'node:assert/strict';
import { inSteps } from './contenders/contender.ts';
import { Line } from './line.ts';
import type { Stage } from './stage.ts';
import { newUsers } from './workloads/join.workload.ts';

/** Weighs two deep lines in Redis, and times what acts on a whole one. It uses up the stage's deep line. */
export async function measureMillion(stage: Stage): Promise<void> {
  const [{ api: anonymous, room, depth }] = await stage.lines('Fairline', 'deep');
  const timed = async (name: string, work: () => Promise<void>): Promise<void> => {
    const startedAtMs = performance.now();
    await work();
    stage.results.wholeLineSeconds.set(name, (performance.now() - startedAtMs) / 1000);
    await stage.noteLongestCall(name);
  };

  await timed('full drain', async () =>
    assert.deepEqual(await anonymous.drainAll(), { admittedCount: depth, waiting: 0 }),
  );
  await timed('delete after the drain', () => anonymous.destroy());

  const { api: named } = await Line.open(room, 0);
  const namedBytes = await stage.growthBytes('filling with user ids', () =>
    inSteps(depth, (count) => named.bulkJoin(newUsers(count))),
  );
  stage.results.ticketBytes = { anonymous: stage.deepTicketBytes, named: namedBytes / depth };

  await timed('clear', async () => assert.deepEqual(await named.clear(), { removedCount: depth }));
  await timed('delete after the clear', () => named.destroy());
  for (const api of [anonymous, named]) assert.equal((await api.admin('GET', '')).status, 404);
}
