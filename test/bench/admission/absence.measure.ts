import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from '../../support/watcher.ts';
import { crowd, type Figure, grouped, type OpenQueue } from './figure.ts';

const ABSENT = 100_000;
const AWAY_SECONDS = 4;

/** From ending a pause until the first visitor who is present is told of the admission. */
export async function measureAbsence(open: OpenQueue): Promise<Figure[]> {
  const replicas = await open({ capacity: 1, awaySeconds: AWAY_SECONDS, status: 'paused' });
  const [a, b] = replicas;
  await crowd(replicas, ABSENT);
  const present = await watch(b, await b.join());
  await sleep((AWAY_SECONDS + 2) * 1000);

  const startedAt = performance.now();
  await Promise.all([present.ready(), a.update({ status: 'open' })]);
  const delayMs = performance.now() - startedAt;
  present.close();
  const { counts } = await a.describe();
  if (counts.away !== ABSENT || present.shown.state !== 'admitted') {
    throw new Error(`The line did not move as planned: ${JSON.stringify(counts)}`);
  }
  return [
    {
      name: `Delay behind ${grouped(ABSENT)} absent people`,
      measured: `${grouped(delayMs)} ms`,
      target: { text: 'under 5 s', met: delayMs < 5000 },
    },
  ];
}
