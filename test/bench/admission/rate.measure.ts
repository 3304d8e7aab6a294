import { setTimeout as sleep } from 'node:timers/promises';
import { at } from '../../integration/sequences.ts';
import { admittedAtMs, crowd, type Figure, grouped, type OpenQueue } from './figure.ts';

/** Leaves out the opening burst of one second's worth. */
const SETTLE_MS = 900;

async function measureRate(open: OpenQueue, ratePerMinute: number, seconds: number): Promise<Figure> {
  const replicas = await open({ ratePerMinute, status: 'paused' });
  const [queue] = replicas;
  await crowd(replicas, (ratePerMinute / 60) * (seconds + 3));
  await queue.update({ status: 'open' });
  await sleep(seconds * 1000);
  await queue.update({ status: 'paused' });

  const times = (await queue.list('admitted')).map(admittedAtMs).sort((a, b) => a - b);
  const settledAt = at(times, 0) + SETTLE_MS;
  const from = at(
    times.filter((time) => time >= settledAt),
    0,
  );
  const perMinute = (times.filter((time) => time > from).length * 60_000) / (at(times, -1) - from);
  const errorPercent = (perMinute / ratePerMinute - 1) * 100;
  return {
    name: `Admissions at ${grouped(ratePerMinute)} a minute, over ${seconds} s`,
    measured: `${grouped(perMinute)} a minute (${errorPercent.toFixed(2)}%)`,
    target: { text: 'within 2%', met: Math.abs(errorPercent) <= 2 },
  };
}

/** The light rates run side by side, and the heavy ones alone. */
export async function measureRates(open: OpenQueue): Promise<Figure[]> {
  return [
    ...(await Promise.all([60, 600, 6000].map((rate) => measureRate(open, rate, 10)))),
    await measureRate(open, 60_000, 6),
    await measureRate(open, 600_000, 6),
  ];
}
