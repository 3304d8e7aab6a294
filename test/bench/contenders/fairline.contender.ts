import { QueueApi } from '../../support/api.ts';
import { ADMIN_TOKEN, startReplica } from '../../support/replica.ts';
import type { HttpRequest } from '../load/http.request.ts';
import type { Launch, Room } from './contender.ts';

/** The limiter counts every join and refuses none, and no visit or pass ends within a run. All other settings are the defaults. */
const SETTINGS = { joinsPerMinutePerIp: 1_000_000_000, visitSeconds: 3_600, passSeconds: 3_600 };

export function adminRequest(method: string, path: string, body?: object): HttpRequest {
  return { method, path: `/v1/admin/queues/${path}`, bearer: ADMIN_TOKEN, body };
}

export async function startFairline(launch: Launch): Promise<Room> {
  const replica = await startReplica(launch);
  const { url, pid } = replica;
  const api = (queue: string): QueueApi => new QueueApi(url, queue);
  return {
    url,
    pid,
    stop: () => replica.stop(),
    async create(queue) {
      await api(queue).create(SETTINGS);
    },
    remove: (queue) => api(queue).destroy(),
    async add(queue, count) {
      const tickets = await api(queue).bulkJoin(Array.from({ length: count }, () => ({})));
      return tickets.map(({ id, token }) => ({ id, token }));
    },
    async admit(queue, count) {
      await api(queue).drain(count);
    },
    countWaiting: async (queue) => (await api(queue).describe()).counts.waiting,
    joinRequest: (queue) => ({ method: 'POST', path: `/v1/queues/${queue}/tickets` }),
    readRequest: (queue, { token }) => ({ method: 'GET', path: `/v1/queues/${queue}/ticket`, bearer: token }),
  };
}
