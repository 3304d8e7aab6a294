import assert from 'node:assert/strict';
import { send } from '../load/http.request.ts';
import type { Workload } from './workload.ts';

/** Asks the bare server for its one reply. */
export function constantReplies(url: string, method: string): Workload {
  const request = { method, path: '/' };
  return {
    requests: [request],
    async sample() {
      assert.deepEqual(await send(url, request), { rank: 1 });
    },
  };
}
