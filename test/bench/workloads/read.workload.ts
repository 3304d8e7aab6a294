import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import type { Place, Room } from '../contenders/contender.ts';
import { send } from '../load/http.request.ts';
import type { Prepare } from './workload.ts';

const MAX_READERS = 50_000;
/** A prime, so that stepping by it jumps about the whole line and repeats nobody. */
const STRIDE = 104_729;

export async function expectPlace(room: Room, queue: string, place: Place): Promise<void> {
  const { id, rank } = await send<Place>(room.url, room.readRequest(queue, place));
  assert.ok(
    id === place.id && rank === place.rank,
    `Ticket ${place.id} at rank ${place.rank} was read as ticket ${id} at rank ${rank}`,
  );
}

/** Visitors all along a line of `waiting` read their ranks. */
export function reads(waiting: number): Prepare<Room> {
  return async (room, queue) => {
    const places = await room.fill(queue, waiting);
    const reader = (turn: number): Place => places[(turn * STRIDE) % waiting] as Place;
    const length = Math.min(waiting, MAX_READERS);
    return {
      requests: Array.from({ length }, (_, turn) => room.readRequest(queue, reader(turn))),
      sample: () => expectPlace(room, queue, reader(randomInt(length))),
    };
  };
}
