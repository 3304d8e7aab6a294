import { pin } from '../machine.ts';
import { format } from '../report/format.ts';
import { Crowd, SOCKETS_A_PROCESS } from './crowd.ts';
import { Line, serve } from './line.ts';
import { type Row, type Setup } from './row.ts';

/** How much a process grows from its first socket to its last, once all have been pushed a rank. */
export async function measureMemory({
  redisUrl,
  serverCore,
  watchers = SOCKETS_A_PROCESS,
}: Setup): Promise<Row[]> {
  const NODE_OPTIONS = `--expose-gc --import=${import.meta.resolve('./memory.preload.ts')}`;
  await using server = await serve(redisUrl, { NODE_OPTIONS });
  pin(server.pid, serverCore);
  using crowd = new Crowd(watchers);
  const line = await Line.fill(server, watchers);
  const read = async (reading: number): Promise<{ rss: number; heap: number }> => {
    process.kill(server.pid, 'SIGUSR2');
    const [, rss, heap] = await server.waitFor(new RegExp(`memory ${reading}: (\\d+) (\\d+)\\n`));
    return { rss: Number(rss), heap: Number(heap) };
  };

  const before = await read(1);
  await crowd.connect(server.url, line.queue.name, line.seats(watchers));
  await line.drain();
  await line.settle(crowd);
  const after = await read(2);
  const kbEach = (part: 'rss' | 'heap'): number => (after[part] - before[part]) / watchers / 1000;
  return [
    {
      name: `Process memory a socket, RSS, at ${format(watchers)}`,
      value: kbEach('rss'),
      unit: ' KB',
      bounds: [25, 15],
    },
    { name: 'Live heap a socket', value: kbEach('heap'), unit: ' KB' },
  ];
}
