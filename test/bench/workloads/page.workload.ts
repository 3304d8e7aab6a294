import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { send as exchange } from '../../support/api.ts';
import { VISITORS } from './read.workload.ts';
import { anyOf, reused } from './workload.ts';

/** Visitors all along the line load the waiting page with the cookies that hold their places. */
export const pageLoads = reused(([line]) => {
  const { room, queue } = line;
  const visitors = line.scattered(VISITORS).map(({ id, token = '', rank }) => {
    const cookie = `fairline-key.${randomBytes(12).toString('hex')}=1; fairline-place.${queue}=${rank}.${token}`;
    const headers = { cookie, accept: 'text/html', 'accept-language': 'en-US,en;q=0.9' };
    return { rank, request: { method: 'GET', path: `/q/${queue}?ticket=${id}`, headers } };
  });
  return {
    requests: visitors.map(({ request }) => request),
    async sample() {
      const { rank, request } = anyOf(visitors);
      const { status, body } = await exchange<string>('GET', room.url + request.path, {
        headers: request.headers,
      });
      assert.deepEqual([status, /data-rank="(\d+)"/.exec(body)?.[1]], [200, String(rank)]);
    },
    async finish() {
      assert.equal(await room.countWaiting(queue), line.depth, 'A load of the page took a new place');
    },
  };
});
