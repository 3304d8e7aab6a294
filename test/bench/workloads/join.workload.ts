import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { inSteps, MAX_STEP, type RankedPlace } from '../contenders/contender.ts';
import { adminRequest } from '../contenders/fairline.contender.ts';
import type { Line } from '../line.ts';
import { type HttpRequest, send } from '../load/http.request.ts';
import { CONNECTIONS, type Load } from '../load/wrk.load.ts';
import { expectPlace } from './read.workload.ts';
import { anyOf, type Lines, type Prepare, type Workload } from './workload.ts';

/** A request that may not repeat is made ahead, this many for each second of a round. */
const KEYS_PER_SECOND = 20_000;
const INVITES_PER_SECOND = 10_000;
const BULK_CONNECTIONS = 4;

/** Checks that every join adds a ticket at the back. `join` makes one more request, and gives its tickets. */
function joining(
  lines: Lines,
  load: Load & Pick<Workload, 'ticketsPerRequest'>,
  join: (line: Line) => Promise<RankedPlace[]>,
): Workload {
  const { once, connections = CONNECTIONS, ticketsPerRequest = 1 } = load;
  const sampled: { line: Line; place: RankedPlace }[] = [];
  return {
    ...load,
    async sample() {
      const line = anyOf(lines);
      const places = await join(line);
      assert.equal(places.length, ticketsPerRequest);
      let ahead = sampled.findLast((each) => each.line === line)?.place.rank ?? line.depth;
      for (const { rank } of places) {
        assert.ok(rank > ahead, `A join was told rank ${rank} with at least ${ahead} ahead`);
        ahead = rank;
      }
      sampled.push({ line, place: places.at(-1) as RankedPlace });
    },
    async finish(answered) {
      let grown = 0;
      for (const { room, queue, depth } of lines) grown += (await room.countWaiting(queue)) - depth;
      const joined = (answered + sampled.length) * ticketsPerRequest;
      // When its time is up, each of wrk's connections may have one join under way whose reply it never counts.
      const uncounted = once ? 0 : connections * ticketsPerRequest;
      assert.ok(grown >= joined && grown <= joined + uncounted, `${grown} more wait after ${joined} joins`);
      // Nobody left, so each visitor is still at the rank that the join gave.
      for (const { line, place } of sampled) await expectPlace(line, place);
      for (const line of lines) await line.trim();
    },
  };
}

async function joinOne({ room }: Line, request: HttpRequest): Promise<RankedPlace[]> {
  return [await send<RankedPlace>(room.url, request)];
}

/** Anonymous visitors join each line in turn. */
export const joins: Prepare = (lines) => {
  const request = ({ room, queue }: Line): HttpRequest => room.joinRequest(queue);
  return joining(lines, { requests: lines.map(request) }, (line) => joinOne(line, request(line)));
};

/** Each join has a new `Idempotency-Key`. */
export const keyedJoins: Prepare = (lines, seconds) => {
  const [line] = lines;
  const request = (): HttpRequest => ({
    ...line.room.joinRequest(line.queue),
    headers: { 'idempotency-key': randomUUID() },
  });
  const requests = Array.from({ length: KEYS_PER_SECOND * seconds }, request);
  return joining(lines, { requests, once: true }, () => joinOne(line, request()));
};

export function newUsers(count: number): { userId: string }[] {
  return Array.from({ length: count }, () => ({ userId: randomUUID() }));
}

/** Each join has the invite of a new user. */
export const invitedJoins: Prepare = async (lines, seconds) => {
  const [line] = lines;
  const { room, queue, api } = line;
  const request = (invite: string): HttpRequest => ({ ...room.joinRequest(queue), body: { invite } });
  const requests: HttpRequest[] = [];
  await inSteps(INVITES_PER_SECOND * seconds, async (count) => {
    const inviting = adminRequest('POST', `${queue}/invites`, { visitors: newUsers(count) });
    const { invites } = await send<{ invites: { invite: string }[] }>(room.url, inviting);
    requests.push(...invites.map(({ invite }) => request(invite)));
  });
  return joining(lines, { requests, once: true }, async () =>
    joinOne(line, request(await api.invite({ userId: randomUUID() }))),
  );
};

/** A backend joins 1,000 anonymous visitors in each request. */
export const bulkJoins: Prepare = (lines) => {
  const [{ room, queue }] = lines;
  const request = adminRequest('POST', `${queue}/tickets`, {
    visitors: Array.from({ length: MAX_STEP }, () => ({})),
  });
  const load = { requests: [request], connections: BULK_CONNECTIONS, ticketsPerRequest: MAX_STEP };
  return joining(
    lines,
    load,
    async () => (await send<{ tickets: RankedPlace[] }>(room.url, request)).tickets,
  );
};
