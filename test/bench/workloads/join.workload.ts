import assert from 'node:assert/strict';
import type { Place, Room } from '../contenders/contender.ts';
import { send } from '../load/http.request.ts';
import { CONNECTIONS } from '../load/wrk.load.ts';
import { expectPlace } from './read.workload.ts';
import type { Prepare } from './workload.ts';

/** Anonymous visitors join behind `waiting` others. */
export function joins(waiting: number): Prepare<Room> {
  return async (room, queue) => {
    await room.fill(queue, waiting);
    const request = room.joinRequest(queue);
    const sampled: Place[] = [];
    return {
      requests: [request],
      async sample() {
        const place = await send<Place>(room.url, request);
        const ahead = sampled.at(-1)?.rank ?? waiting;
        assert.ok(place.rank > ahead, `A join was told rank ${place.rank} with at least ${ahead} ahead`);
        sampled.push(place);
      },
      async verify(answered) {
        const grown = (await room.countWaiting(queue)) - waiting;
        const joined = answered + sampled.length;
        // When wrk stops, each connection may have one join under way whose reply it never counts.
        assert.ok(
          grown >= joined && grown <= joined + CONNECTIONS,
          `The queue grew by ${grown} after ${joined} joins`,
        );
        // Nobody left, so each visitor is still at the rank that the join gave.
        for (const place of sampled) await expectPlace(room, queue, place);
      },
    };
  };
}
