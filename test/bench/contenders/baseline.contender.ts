import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import { startCompiled } from './compiled.process.ts';
import type { Launch, Room } from './contender.ts';

export async function startBaseline(launch: Launch): Promise<Room> {
  const server = await startCompiled('baseline', launch);
  // The baseline has no admin routes. Its queue is the sorted set of that name.
  const redis = new Redis(launch.redisUrl);
  // Far below the server's own scores, so whoever joins later is behind.
  let lastScore = 0;
  return {
    ...server,
    async stop() {
      redis.disconnect();
      await server.stop();
    },
    create: () => Promise.resolve(),
    async remove(queue) {
      await redis.del(queue);
    },
    async add(queue, count) {
      const places = Array.from({ length: count }, () => ({ id: randomUUID() }));
      await redis.zadd(queue, ...places.flatMap(({ id }) => [++lastScore, id]));
      return places;
    },
    async admit(queue, count) {
      await redis.zremrangebyrank(queue, 0, count - 1);
    },
    countWaiting: (queue) => redis.zcard(queue),
    joinRequest: (queue) => ({ method: 'POST', path: `/queues/${queue}/tickets` }),
    readRequest: (queue, { id }) => ({ method: 'GET', path: `/queues/${queue}/tickets/${id}` }),
  };
}
