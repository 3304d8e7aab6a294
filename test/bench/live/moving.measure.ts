import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { pin, redisCpuUs } from '../machine.ts';
import { format } from '../report/format.ts';
import { Crowd } from './crowd.ts';
import { Line, serve } from './line.ts';
import { percentile, type Row, type Setup } from './row.ts';

const SECONDS = 5;
/** By default every watcher is marked as present once in this time. */
const PRESENCE_SECONDS = 60;
/** Makes that 10 s. The sockets are older by then, so a round starts at once. */
const HASTY_PRESENCE = { awaySeconds: 30 };

/** The delay of an admission, and Redis's work, while every watcher's rank keeps changing. */
export async function measureMoving({ redisUrl, serverCore, watchers = 10_000 }: Setup): Promise<Row[]> {
  await using cleanup = new AsyncDisposableStack();
  const server = cleanup.use(await serve(redisUrl));
  pin(server.pid, serverCore);
  const redis = cleanup.adopt(new Redis(redisUrl), (client) => client.disconnect());
  const crowd = cleanup.use(new Crowd(watchers));
  const line = await Line.fill(server, watchers + 2000);
  const cpuUsOf = async (work: () => Promise<unknown>): Promise<number> => {
    const beforeUs = await redisCpuUs(redis);
    await work();
    return (await redisCpuUs(redis)) - beforeUs;
  };

  const lane = `fairline:{${line.queue.name}}:lane:`;
  const [key] = await redis.keys(`${lane}*`);
  const members = await redis.zrange(String(key), 0, watchers - 1);
  const askEach = async (): Promise<void> => {
    const ranks = await Promise.all(members.map((member) => redis.zrank(String(key), member)));
    if (ranks.at(-1) !== watchers - 1) throw new Error(`ZRANK did not find the line in ${lane}`);
  };
  const zrankUs = percentile([await cpuUsOf(askEach), await cpuUsOf(askEach), await cpuUsOf(askEach)], 0.5);

  await line.drain();
  const unwatchedUs = await cpuUsOf(() => line.keepDraining(SECONDS, 1000));
  await crowd.connect(server.url, line.queue.name, line.seats(watchers, watchers));
  await line.keepDraining(10, 100);
  await line.settle(crowd);
  const watchedUs = await cpuUsOf(() => line.keepDraining(SECONDS, 1000));
  await line.settle(crowd);

  // A beat that does not divide a second meets every phase of the pushes.
  await line.keepDraining(100, 70);
  const { admissions } = await line.settle(crowd);
  const delaysMs = admissions.map(([place, atMs]) => atMs - Number(line.drainedAtMs.get(place)));

  const presenceUs = await cpuUsOf(async () => {
    await line.queue.update(HASTY_PRESENCE);
    await sleep(2000);
  });
  const followUs = (watchedUs - unwatchedUs) / SECONDS / watchers;
  const markUs = presenceUs / PRESENCE_SECONDS / watchers;
  const delay = `Drain to the admitted visitor's push at ${format(watchers)} watchers`;
  return [
    { name: `${delay}, median`, value: percentile(delaysMs, 0.5), unit: ' ms' },
    { name: `${delay}, p99`, value: percentile(delaysMs, 0.99), unit: ' ms', bounds: [250, 50] },
    { name: 'Redis CPU for one ZRANK', value: zrankUs / watchers, unit: ' µs' },
    { name: 'Redis CPU a watcher-second, to follow a drain a second', value: followUs, unit: ' µs' },
    { name: 'Redis CPU a watcher-second, to mark presence', value: markUs, unit: ' µs' },
    {
      name: 'Redis CPU a watcher-second, both, against one ZRANK',
      value: ((followUs + markUs) / (zrankUs / watchers)) * 100,
      unit: '%',
      bounds: [10, 1],
    },
  ];
}
