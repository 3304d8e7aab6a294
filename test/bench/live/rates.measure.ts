import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startProcess } from '../../support/processes.ts';
import { pin, processCpuUs } from '../machine.ts';
import { format } from '../report/format.ts';
import { Crowd, nowMs, type Seat } from './crowd.ts';
import { Line, serve } from './line.ts';
import { percentile, type Row, type Setup } from './row.ts';

const SHORT_LINE = 1000;
/** Lets the server finish with sockets that have just opened or closed. */
const REST_MS = 250;

/** Connects, and the pushes that one drain causes, on a short and a long line and on bare socket.io. */
export async function measureRates({
  redisUrl,
  serverCore,
  waiting,
  watchers = 4000,
}: Setup): Promise<Row[]> {
  await using cleanup = new AsyncDisposableStack();
  const server = cleanup.use(await serve(redisUrl));
  const bare = cleanup.adopt(
    startProcess(process.execPath, [join(import.meta.dirname, 'bare.server.ts')]),
    async (started) => void (await started.kill()),
  );
  const [bareUrl] = await bare.waitFor(/^http:\S+(?=\n)/m);
  for (const { pid } of [server, bare]) pin(pid, serverCore);
  const crowd = cleanup.use(new Crowd(watchers));
  const [short, long] = [await Line.fill(server, SHORT_LINE), await Line.fill(server, waiting)];

  const connect = async (url: string, queue: string, seats: Seat[]): Promise<number> => {
    const startedMs = nowMs();
    await crowd.connect(url, queue, seats);
    return (seats.length / (nowMs() - startedMs)) * 1000;
  };
  const onBare = async (): Promise<number[]> => {
    const seats = Array.from({ length: watchers }, (_, i) => ({ place: i + 1, token: String(i + 1) }));
    const connects = await connect(bareUrl, 'bare', seats);
    await crowd.settle({ drained: 0, left: [] });
    return [connects];
  };
  const onLine = (line: Line) => async (): Promise<number[]> => {
    const connects = await connect(server.url, line.queue.name, line.seats(watchers));
    await line.settle(crowd);
    await sleep(REST_MS);
    const [startedMs, cpuUs] = [nowMs(), processCpuUs(server.pid)];
    await line.drain();
    const { pushes, lastMs } = await line.settle(crowd);
    return [connects, (pushes / (lastMs - startedMs)) * 1000, (processCpuUs(server.pid) - cpuUs) / pushes];
  };

  const entries = [onBare, onLine(short), onLine(long)].map((run) => ({ run, rounds: [] as number[][] }));
  // Round 0 warms up.
  for (let round = 0; round <= 3; round++) {
    for (const { run, rounds } of round % 2 === 1 ? entries : entries.toReversed()) {
      const figures = await run();
      if (round > 0) rounds.push(figures);
      await crowd.close();
      await sleep(REST_MS);
    }
  }
  const median = (entry: number, column: number): number =>
    percentile(entries[entry]?.rounds.map((figures) => Number(figures[column])) ?? [], 0.5);
  const atBothLengths = (name: string, column: number): Row[] => [
    { name: `${name}, ${format(SHORT_LINE)} waiting`, value: median(1, column) },
    { name: `${name}, ${format(waiting)} waiting`, value: median(2, column) },
    {
      name: `${name}, the long line against the short`,
      value: (median(2, column) / median(1, column)) * 100,
      unit: '%',
      bounds: [80, 95],
    },
  ];
  return [
    { name: 'Connects a second, bare socket.io', value: median(0, 0) },
    ...atBothLengths('Connects a second', 0),
    {
      name: 'Connects a second, against bare socket.io',
      value: (median(1, 0) / median(0, 0)) * 100,
      unit: '%',
    },
    ...atBothLengths('Rank pushes a second', 1),
    { name: 'Server CPU a push, on the long line', value: median(2, 2), unit: ' µs' },
  ];
}
