import assert from 'node:assert/strict';
import type { History, QueueActivity, TicketPage } from '#protocol';
import { adminRequest } from '../contenders/fairline.contender.ts';
import { type HttpRequest, send } from '../load/http.request.ts';
import { anyOf, reused } from './workload.ts';

const PAGE_SIZE = 100;
const PAGES = 100;
const SOUGHT = 1_000;
/** Admins are few, and 128 pages at once would make turns long enough for visitors to be shed. */
const connections = 16;

/** An admin lists the waiting, 100 at a time, from cursors all along the line. */
export const lists = reused(async ([{ room, queue, api, places }]) => {
  const limit = String(Math.min(1_000, Math.ceil(places.length / PAGES / PAGE_SIZE) * PAGE_SIZE));
  const pages: { ahead: number; request: HttpRequest }[] = [];
  let from = {};
  for (let ahead = 0; ahead < places.length; ahead += Number(limit)) {
    pages.push({
      ahead,
      request: adminRequest('GET', `${queue}/tickets?${new URLSearchParams(from).toString()}`),
    });
    from = { cursor: (await api.page({ ...from, limit })).nextCursor };
  }
  return {
    requests: pages.map(({ request }) => request),
    connections,
    async sample() {
      const { ahead, request } = anyOf(pages);
      const { tickets } = await send<TicketPage>(room.url, request);
      assert.deepEqual(
        tickets.map(({ id, rank }) => [id, rank]),
        places.slice(ahead, ahead + PAGE_SIZE).map(({ id }, index) => [id, ahead + index + 1]),
      );
    },
  };
});

/** An admin looks tickets up, by number and by alias in turn. */
export const lookUps = reused(async ([line]) => {
  const { room, queue, api } = line;
  const tickets = await Promise.all(line.scattered(SOUGHT).map((place) => api.ticket(place)));
  const searches = tickets.flatMap(({ id, number, alias }) =>
    Object.entries({ number, alias }).map((term) => ({
      id,
      request: adminRequest('GET', `${queue}/tickets?${new URLSearchParams([term]).toString()}`),
    })),
  );
  return {
    requests: searches.map(({ request }) => request),
    connections,
    async sample() {
      const { id, request } = anyOf(searches);
      const found = await send<TicketPage>(room.url, request);
      assert.deepEqual(
        found.tickets.map((ticket) => ticket.id),
        [id],
      );
    },
  };
});

/** The dashboard polls a queue's activity and its last hour in turn. */
export const dashboardPolls = reused(([{ room, queue, depth }]) => {
  const activity = adminRequest('GET', `${queue}/activity`);
  const history = adminRequest('GET', `${queue}/history?range=hour`);
  return {
    requests: [activity, history],
    connections,
    async sample() {
      assert.equal((await send<QueueActivity>(room.url, activity)).counts.waiting, depth);
      assert.equal((await send<History>(room.url, history)).points.at(-1)?.waiting, depth);
    },
  };
});
