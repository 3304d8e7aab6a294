import assert from 'node:assert/strict';
import type { Server } from '../contenders/contender.ts';
import { send } from '../load/http.request.ts';
import type { Prepare } from './workload.ts';

/** Asks the bare server for its one reply. */
export function constantReplies(method: string): Prepare<Server> {
  const request = { method, path: '/' };
  return ({ url }) =>
    Promise.resolve({
      requests: [request],
      async sample() {
        assert.deepEqual(await send(url, request), { rank: 1 });
      },
    });
}
