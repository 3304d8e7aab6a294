import { at } from '../../integration/sequences.ts';
import { until } from '../../support/wait.ts';
import { watch } from '../../support/watcher.ts';
import { admittedAtMs, crowd, type Figure, grouped, type OpenQueue } from './figure.ts';

const HOUR_MS = 3_600_000;
const NOTICE_MS = 2000;

async function measureOpening(open: OpenQueue, size: number): Promise<Figure> {
  const replicas = await open({ capacity: 1, opensAt: new Date(Date.now() + HOUR_MS).toISOString() });
  const [queue] = replicas;
  await crowd(replicas, size - replicas.length);
  const watchers = await Promise.all(replicas.map(async (replica) => watch(replica, await replica.join())));
  const pushedAt: number[] = [];
  for (const watcher of watchers) {
    const note = ({ rank }: { rank: number | null }): void => {
      if (rank !== null) pushedAt.push(Date.now());
    };
    watcher.socket.on('rank', note).on('ticket', note);
  }

  const opensAt = Date.now() + NOTICE_MS;
  await queue.update({ opensAt: new Date(opensAt).toISOString() });
  await until(() => pushedAt.length > 0);
  const first = await until(async () => (await queue.list('admitted'))[0]);
  for (const watcher of watchers) watcher.close();
  return {
    name: `Opening a lottery of ${grouped(size)}`,
    measured: `first admission after ${admittedAtMs(first) - opensAt} ms, first pushed rank after ${at(pushedAt, 0) - opensAt} ms`,
  };
}

export async function measureOpenings(open: OpenQueue): Promise<Figure[]> {
  return [await measureOpening(open, 1000), await measureOpening(open, 1_000_000)];
}
