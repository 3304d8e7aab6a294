import { setTimeout as sleep } from 'node:timers/promises';
import { at } from '../../integration/sequences.ts';
import { watch } from '../../support/watcher.ts';
import type { Figure, OpenQueue } from './figure.ts';

const HANDOVERS = 60;

/** From sending a finish to one replica until the next visitor's socket, on another, is told of the admission. */
export async function measureRefill(open: OpenQueue): Promise<Figure[]> {
  const replicas = await open({ capacity: 1 });
  const tickets = await replicas[0].fill(HANDOVERS + 1);
  const delays: number[] = [];
  for (let i = 0; i < HANDOVERS; i++) {
    const { queue, token } = at(tickets, i + 1);
    const next = await watch(at(replicas, (i + 1) % 3), { queue, token });
    await sleep((i * 37) % 100);
    const startedAt = performance.now();
    await Promise.all([next.ready(), at(replicas, i % 3).leave(at(tickets, i))]);
    delays.push(performance.now() - startedAt);
    if (next.shown.state !== 'admitted') throw new Error(`The next visitor is ${String(next.shown.state)}`);
    next.close();
  }
  delays.sort((a, b) => a - b);
  const worst = at(delays, -1);
  return [
    {
      name: `A finish to the next visitor's push, ${HANDOVERS} times`,
      measured: `median ${at(delays, HANDOVERS / 2).toFixed(0)} ms, worst ${worst.toFixed(0)} ms`,
      target: { text: 'within 250 ms', met: worst <= 250 },
    },
  ];
}
