import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import type { Ticket } from '#protocol';
import { send as exchange } from '../../support/api.ts';
import { visitCookie } from '../../support/visit-cookie.ts';
import type { Place, Room } from '../contenders/contender.ts';
import { adminRequest } from '../contenders/fairline.contender.ts';
import { type HttpRequest, send } from '../load/http.request.ts';
import type { Prepare } from './workload.ts';

const AT_ONCE = 100;

interface Visitor {
  id: string;
  check: HttpRequest;
}

async function expectAllowed({ url }: Room, { id, check }: Visitor): Promise<void> {
  const { status, headers } = await exchange(check.method, url + check.path, { headers: check.headers });
  assert.deepEqual([status, headers['fairline-ticket-id']], [204, id]);
}

/** Includes the visit's first check, which alone verifies the cookie's signature. */
async function enter(room: Room, queue: string, place: Place): Promise<Visitor> {
  const { pass = '' } = await send<Ticket>(room.url, room.readRequest(queue, place));
  const headers = { 'x-original-url': 'https://shop.example/buy', cookie: await visitCookie(queue, pass) };
  const visitor = { id: place.id, check: { method: 'GET', path: `/v1/gate/${queue}/nginx`, headers } };
  await expectAllowed(room, visitor);
  return visitor;
}

/** nginx asks about each of `admitted` visitors in turn, in the middle of their visits. */
export function gateChecks(admitted: number): Prepare<Room> {
  return async (room, queue) => {
    const places = await room.fill(queue, admitted);
    await send(room.url, adminRequest('POST', `${queue}/drain`, { all: true }));
    const visitors: Visitor[] = [];
    while (places.length > 0) {
      visitors.push(
        ...(await Promise.all(places.splice(0, AT_ONCE).map((place) => enter(room, queue, place)))),
      );
    }
    return {
      requests: visitors.map(({ check }) => check),
      sample: () => expectAllowed(room, visitors[randomInt(admitted)] as Visitor),
    };
  };
}
