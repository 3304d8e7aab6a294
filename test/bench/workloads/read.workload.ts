import assert from 'node:assert/strict';
import { createLocalJWKSet, type JSONWebKeySet, jwtVerify } from 'jose';
import type { RankedPlace } from '../contenders/contender.ts';
import type { Line } from '../line.ts';
import { send } from '../load/http.request.ts';
import { anyOf, reused } from './workload.ts';

/** How many different visitors a load speaks for, where there are that many. */
export const VISITORS = 10_000;

export async function expectPlace({ room, queue }: Line, place: RankedPlace): Promise<void> {
  const { id, rank } = await send<RankedPlace>(room.url, room.readRequest(queue, place));
  assert.ok(
    id === place.id && rank === place.rank,
    `Ticket ${place.id} at rank ${place.rank} was read as ticket ${id} at rank ${rank}`,
  );
}

/** Visitors all along the lines read their ranks. Neighbouring requests go to different lines. */
export const reads = reused((lines) => {
  const readers = lines
    .flatMap((line) => line.scattered(VISITORS / lines.length).map((place, turn) => ({ line, place, turn })))
    .sort((a, b) => a.turn - b.turn);
  return {
    requests: readers.map(({ line, place }) => line.room.readRequest(line.queue, place)),
    sample() {
      const { line, place } = anyOf(readers);
      return expectPlace(line, place);
    },
  };
});

/** Admitted visitors read their tickets, and each reply has a pass. */
export const admittedReads = reused(async ([line]) => {
  const { room, queue, api } = line;
  const places = await line.admit(VISITORS);
  const keys = createLocalJWKSet(
    await send<JSONWebKeySet>(room.url, { method: 'GET', path: '/.well-known/jwks.json' }),
  );
  return {
    requests: places.map((place) => room.readRequest(queue, place)),
    async sample() {
      const { id, token = '' } = anyOf(places);
      const { state, pass = '' } = await api.read({ token });
      assert.equal(state, 'admitted');
      await jwtVerify(pass, keys, { audience: queue, subject: id, algorithms: ['ES256'] });
    },
  };
});
