import type { JoinedTicket, Queue } from '#protocol';
import { ADMIN_TOKEN, startReplica } from '../../support/replica.ts';
import { type HttpRequest, send } from '../load/http.request.ts';
import { fillInSteps, type Launch, type Room } from './contender.ts';

/** The limiter counts every join and refuses none. All other settings are the defaults. */
const SETTINGS = { joinsPerMinutePerIp: 1_000_000_000 };

export function adminRequest(method: string, path: string, body?: object): HttpRequest {
  return { method, path: `/v1/admin/queues/${path}`, bearer: ADMIN_TOKEN, body };
}

export async function startFairline(launch: Launch): Promise<Room> {
  const replica = await startReplica(launch);
  const { url, pid } = replica;
  return {
    url,
    pid,
    stop: () => replica.stop(),
    async fill(queue, waiting) {
      await send(url, adminRequest('PUT', queue, SETTINGS));
      return fillInSteps(waiting, async (ranks) => {
        const bulkJoin = adminRequest('POST', `${queue}/tickets`, { visitors: ranks.map(() => ({})) });
        const { tickets } = await send<{ tickets: JoinedTicket[] }>(url, bulkJoin);
        return ranks.map((rank, index) => {
          const { id, token } = tickets[index] as JoinedTicket;
          return { id, token, rank };
        });
      });
    },
    countWaiting: async (queue) => (await send<Queue>(url, adminRequest('GET', queue))).counts.waiting,
    joinRequest: (queue) => ({ method: 'POST', path: `/v1/queues/${queue}/tickets` }),
    readRequest: (queue, { token }) => ({ method: 'GET', path: `/v1/queues/${queue}/ticket`, bearer: token }),
  };
}
