import { setTimeout as sleep } from 'node:timers/promises';
import { format } from '../report/format.ts';
import { Crowd, nowMs, type Seat, SOCKETS_A_PROCESS } from './crowd.ts';
import { Line, serve } from './line.ts';
import { type Row, type Setup } from './row.ts';

const EXACT_WITHIN_MS = 3000;
/** As long as Fairline makes a socket wait between two ranks. */
const REST_MS = 1000;

/** The most watchers who all learn their exact rank in time. Workers, Redis and the load share every core. */
export async function measureReach({ redisUrl, watchers: most = 60_000 }: Setup): Promise<Row[]> {
  await using server = await serve(redisUrl, {
    FAIRLINE_WORKERS: String(Math.ceil(most / SOCKETS_A_PROCESS)),
  });
  using crowd = new Crowd(most);
  const line = await Line.fill(server, most + 100);
  // The first hundred are there to be drained, so that every watcher is still waiting at the end.
  const seats = line.seats(most + 100).slice(100);
  const timeToExact = async (move: () => Promise<void>): Promise<number> => {
    await line.settle(crowd);
    await sleep(REST_MS);
    const startedMs = nowMs();
    await move();
    return (await line.settle(crowd)).lastMs - startedMs;
  };

  const rows: Row[] = [];
  let [connected, reached] = [0, 0];
  for (const watchers of [Math.ceil(most / 2), most]) {
    await crowd.connect(server.url, line.queue.name, seats.slice(connected, watchers));
    connected = watchers;
    const drainMs = await timeToExact(() => line.drain());
    const leaveMs = await timeToExact(() => line.leave(seats[Math.floor(watchers / 2) - 1] as Seat));
    if (Math.max(drainMs, leaveMs) <= EXACT_WITHIN_MS) reached = watchers;
    const name = `Until ${format(watchers)} ranks are exact, after`;
    rows.push(
      { name: `${name} a drain`, value: drainMs, unit: ' ms' },
      { name: `${name} a leave from the middle`, value: leaveMs, unit: ' ms' },
    );
  }
  return [
    ...rows,
    { name: 'Watchers with every rank exact within 3 s', value: reached, bounds: [30_000, 60_000] },
  ];
}
