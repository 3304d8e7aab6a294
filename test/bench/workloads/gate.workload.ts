import assert from 'node:assert/strict';
import { send as exchange } from '../../support/api.ts';
import { visitCookie } from '../../support/visit-cookie.ts';
import type { Place } from '../contenders/contender.ts';
import type { Line } from '../line.ts';
import type { HttpRequest } from '../load/http.request.ts';
import { VISITORS } from './read.workload.ts';
import { anyOf, reused } from './workload.ts';

const AT_ONCE = 100;

interface Visitor {
  id: string;
  check: HttpRequest;
}

async function expectAllowed({ room }: Line, { id, check }: Visitor): Promise<void> {
  const { status, headers } = await exchange(check.method, room.url + check.path, { headers: check.headers });
  assert.deepEqual([status, headers['fairline-ticket-id']], [204, id]);
}

/** Includes the visit's first check, which alone verifies the cookie's signature. */
async function enter(line: Line, { id, token = '' }: Place): Promise<Visitor> {
  const { pass = '' } = await line.api.read({ token });
  const headers = {
    'x-original-url': 'https://shop.example/buy',
    cookie: await visitCookie(line.queue, pass),
  };
  const visitor = { id, check: { method: 'GET', path: `/v1/gate/${line.queue}/nginx`, headers } };
  await expectAllowed(line, visitor);
  return visitor;
}

/** nginx asks about each admitted visitor in turn, in the middle of their visits. */
export const gateChecks = reused(async ([line]) => {
  const places = await line.admit(VISITORS);
  const visitors: Visitor[] = [];
  while (places.length > 0) {
    visitors.push(...(await Promise.all(places.splice(0, AT_ONCE).map((place) => enter(line, place)))));
  }
  return { requests: visitors.map(({ check }) => check), sample: () => expectAllowed(line, anyOf(visitors)) };
});
