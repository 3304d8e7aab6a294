import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import { startCompiled } from './compiled.process.ts';
import { fillInSteps, type Launch, type Room } from './contender.ts';

export async function startBaseline(launch: Launch): Promise<Room> {
  const server = await startCompiled('baseline', launch);
  // The baseline has no admin routes. Its queue is the sorted set of that name.
  const redis = new Redis(launch.redisUrl);
  return {
    ...server,
    async stop() {
      redis.disconnect();
      await server.stop();
    },
    fill(queue, waiting) {
      const firstScore = Date.now() * 1000 - waiting;
      return fillInSteps(waiting, async (ranks) => {
        const places = ranks.map((rank) => ({ id: randomUUID(), rank }));
        await redis.zadd(queue, ...places.flatMap(({ id, rank }) => [firstScore + rank, id]));
        return places;
      });
    },
    countWaiting: (queue) => redis.zcard(queue),
    joinRequest: (queue) => ({ method: 'POST', path: `/queues/${queue}/tickets` }),
    readRequest: (queue, { id }) => ({ method: 'GET', path: `/queues/${queue}/tickets/${id}` }),
  };
}
