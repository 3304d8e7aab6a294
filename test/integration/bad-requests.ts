import type { ErrorCode } from '#protocol';
import type { RequestOptions } from '../support/api.ts';

/** `METHOD path`, what is sent, the code, and what the detail must name. `{id}` is a waiting ticket's. */
export type BadRequest = [request: string, options: RequestOptions, code: ErrorCode, names: RegExp];

const JOIN = 'POST /v1/queues/{queue}/tickets';
const QUEUE = '/v1/admin/queues/{queue}';
const typed = (type: string, raw: string | Buffer): RequestOptions => ({
  raw,
  headers: { 'content-type': type },
});
const rawJson = (raw: string | Buffer): RequestOptions => typed('application/json', raw);

function invalidBodies(request: string, bodies: [json: unknown, names: RegExp][]): BadRequest[] {
  return bodies.map(([json, names]) => [request, { json }, 'invalid_request', names]);
}

function invalidQueries(queries: string[]): BadRequest[] {
  return queries.map((query) => [
    `GET ${QUEUE}/tickets?${query}`,
    {},
    'invalid_request',
    new RegExp(query.replace(/=.*/, '')),
  ]);
}

const BAD_SETTINGS: [unknown, RegExp][] = [
  [{ title: 'Kept out', maxWating: 5 }, /maxWating/],
  [{ title: null }, /title/],
  [{ title: 7 }, /title/],
  [{ title: 'half \ud83d' }, /title/],
  [{ message: { text: 'Hello' } }, /message/],
  [{ status: 'ajar' }, /status.*open/],
  [{ status: null }, /status/],
  [{ maxWaiting: -1 }, /maxWaiting/],
  [{ maxWaiting: 'many' }, /maxWaiting/],
  [{ joinsPerMinutePerIp: 1_000_000_001 }, /joinsPerMinutePerIp/],
  [{ visitSeconds: 0 }, /visitSeconds/],
  [{ visitSeconds: 1.5 }, /visitSeconds/],
  [{ visitSeconds: 1e300 }, /visitSeconds/],
  [{ retentionSeconds: true }, /retentionSeconds/],
  [{ capacity: 0 }, /capacity/],
  [{ ratePerMinute: -60 }, /ratePerMinute/],
  [{ passSeconds: null }, /passSeconds/],
  [{ awaySeconds: 3 }, /awaySeconds.*4/],
  [{ claimSeconds: 3 }, /claimSeconds.*4/],
  [{ graceSeconds: null }, /graceSeconds/],
  [{ visitSeconds: 60, maxVisitSeconds: 59 }, /maxVisitSeconds.*visitSeconds/],
  [{ opensAt: '2099-03-01T10:00:00' }, /opensAt.*offset/],
  [{ opensAt: '2099-02-30T10:00:00Z' }, /opensAt/],
  [{ opensAt: 4_000_000_000 }, /opensAt/],
  [{ lanes: [] }, /lanes/],
  [{ lanes: 'general' }, /lanes/],
  [{ lanes: ['vip', 'vip', 'general'] }, /lanes.*twice/],
  [{ lanes: ['V I P', 'general'] }, /lanes/],
  [{ lanes: ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'general'] }, /lanes.*8/],
  [{ inviteOnly: 'yes' }, /inviteOnly/],
  [{ constructor: 1 }, /constructor/],
  [{ toString: 1 }, /toString/],
  [[], /object/],
];

export const BAD_REQUESTS: BadRequest[] = [
  ['GET /v1/nowhere', {}, 'not_found', /route/],
  ['GET /v1/queues/%E0%A4%A', {}, 'invalid_request', /url|path/i],
  ['GET /v1/queues/{absent}', {}, 'queue_not_found', /q-/],
  ['POST /v1/queues/{absent}/tickets', {}, 'queue_not_found', /q-/],
  ['PATCH /v1/admin/queues/{absent}', { json: {} }, 'queue_not_found', /q-/],
  ['DELETE /v1/admin/queues/{absent}', {}, 'queue_not_found', /q-/],
  ['GET /v1/admin/queues/{absent}/tickets', {}, 'queue_not_found', /q-/],
  ['POST /v1/admin/queues/{absent}/drain', { json: { count: 1 } }, 'queue_not_found', /q-/],
  ['POST /v1/admin/queues/{absent}/clear', {}, 'queue_not_found', /q-/],
  ['POST /v1/admin/queues/{absent}/tickets', { json: { visitors: [{}] } }, 'queue_not_found', /q-/],
  ...['Sale', '-sale', 'a%7Bb%7D', 'sale%0A', 'x'.repeat(65), 'x'.repeat(200)].map((name): BadRequest => [
    `PUT /v1/admin/queues/${name}`,
    { json: {} },
    'invalid_request',
    /name/,
  ]),

  [JOIN, { key: 'x'.repeat(15) }, 'invalid_request', /Idempotency-Key.*16/],
  [JOIN, { key: 'x'.repeat(129) }, 'invalid_request', /Idempotency-Key.*128/],
  [JOIN, { key: 'é'.repeat(20) }, 'invalid_request', /Idempotency-Key.*ASCII/],
  [JOIN, rawJson('{"a":'), 'invalid_request', /JSON/],
  [JOIN, typed('application/x-www-form-urlencoded', 'userId=a'), 'invalid_request', /JSON/],
  [JOIN, typed('application/xml', '<join/>'), 'unsupported_media_type', /application\/(xml|json)/],
  [JOIN, rawJson(`{}${' '.repeat(17_000)}`), 'too_large', /16/],
  ...invalidBodies(JOIN, [
    [{ userId: 'somebody-else' }, /userId/],
    [{ rank: 1 }, /rank/],
    [{ lane: 'general' }, /lane/],
    [{ invite: 7 }, /invite/],
    [[], /object/],
    ['join', /object/],
  ]),
  ['GET /v1/queues/{queue}/ticket', {}, 'unauthorized', /token|Authorization/],
  [JOIN, { json: { invite: 'made-up' } }, 'unauthorized', /invite/],
  ['POST /v1/queues/{queue}/ticket/renew', { token: 'made-up' }, 'unauthorized', /token/],
  ['DELETE /v1/queues/{queue}/ticket', { token: 'made-up' }, 'unauthorized', /token/],

  ...invalidBodies(`PATCH ${QUEUE}`, BAD_SETTINGS),
  ...invalidBodies('PUT /v1/admin/queues/{absent}', BAD_SETTINGS.slice(0, 2)),
  [`PATCH ${QUEUE}`, rawJson('{"__proto__":{"status":"closed"}}'), 'invalid_request', /proto/],
  [`PATCH ${QUEUE}`, rawJson(Buffer.from('{"title":"Café"}', 'latin1')), 'invalid_request', /UTF-8/i],
  [`DELETE ${QUEUE}`, {}, 'queue_not_empty', /force/],
  [`DELETE ${QUEUE}?force=maybe`, {}, 'invalid_request', /force/],

  [`POST ${QUEUE}/drain`, {}, 'invalid_request', /count/],
  [`POST ${QUEUE}/drain`, rawJson("{'count': 1}"), 'invalid_request', /JSON/],
  [`POST ${QUEUE}/drain`, { json: { count: 1 }, key: 'x'.repeat(129) }, 'invalid_request', /Idempotency-Key/],
  ...invalidBodies(`POST ${QUEUE}/drain`, [
    [{}, /count.*all|all.*count/],
    [{ count: 1, all: true }, /count.*all|all.*count/],
    [{ all: false }, /all/],
    [{ all: 'false' }, /all/],
    [{ all: null }, /all/],
    [{ count: null }, /count/],
    [{ count: 0 }, /count/],
    [{ count: 1001 }, /count.*1,?000/],
    [{ count: 1.5 }, /count/],
    [{ count: 'two' }, /count/],
    [{ count: 1, desk: 'x'.repeat(1000) }, /desk/],
    [{ count: 1, dest: '2' }, /dest/],
  ]),
  ...invalidBodies(`POST ${QUEUE}/clear`, [
    [{ reason: 5 }, /reason/],
    [{ count: 1 }, /count/],
    [[], /object/],
  ]),

  // Only announced: the server hangs up on a large body, and a client that is still writing can miss the reply.
  [
    `POST ${QUEUE}/tickets`,
    {
      raw: '{',
      headers: { 'content-type': 'application/json', 'content-length': '2200000', connection: 'close' },
    },
    'too_large',
    /2/,
  ],
  ...invalidBodies(`POST ${QUEUE}/tickets`, [
    [{}, /visitors/],
    [{ visitors: [] }, /visitors/],
    [{ visitors: { userId: 'a' } }, /visitors/],
    [{ visitors: Array.from({ length: 1001 }, () => ({})) }, /visitors.*1,?000/],
    [{ visitors: [{}, 'a'] }, /visitors/],
    [{ visitors: [{}, null] }, /visitors/],
    [{ visitors: [{}, []] }, /visitors/],
    [{ visitors: [{}, { userId: '' }] }, /1.*userId/],
    [{ visitors: [{}, { userId: 42 }] }, /1.*userId/],
    [{ visitors: [{}, { userId: 'x'.repeat(257) }] }, /1.*userId.*256/],
    [{ visitors: [{}, { userId: 'half \ud83d' }] }, /1.*userId/],
    [{ visitors: [{}, { userID: 'a' }] }, /userID/],
    [{ visitors: [{}, { lane: 'vip' }] }, /lane/],
  ]),
  ...invalidBodies(`POST ${QUEUE}/invites`, [
    [{}, /visitors/],
    [{ visitors: [{}] }, /userId/],
    [{ visitors: [{ userId: null }] }, /userId/],
    [{ visitors: [{ userId: 'a', lane: 'vip' }] }, /lane.*general/],
    [{ visitors: [{ userId: 'a' }], ttlSeconds: 0 }, /ttlSeconds/],
    [{ visitors: [{ userId: 'a' }], ttlSeconds: null }, /ttlSeconds/],
    [{ visitors: [{ userId: 'a' }], ttlSeconds: 31 * 86_400 }, /ttlSeconds/],
  ]),
  ['GET /v1/admin/queues/{absent}/invite-key', {}, 'queue_not_found', /q-/],

  ...invalidQueries([
    'state=asleep',
    'state=left&state=waiting',
    'limit=0',
    'limit=1001',
    'limit=ten',
    'cursor=nonsense',
    'offset=5',
  ]),
  [`GET ${QUEUE}/tickets/12345`, {}, 'ticket_not_found', /no such ticket/],
  [`DELETE ${QUEUE}/tickets/12345`, {}, 'ticket_not_found', /no such ticket/],
  [`POST ${QUEUE}/tickets/12345/admit`, {}, 'ticket_not_found', /no such ticket/],
  [`POST ${QUEUE}/tickets/{id}/finish`, {}, 'not_admitted', /waiting|not admitted/],
  [`POST ${QUEUE}/tickets/{id}/renew`, { json: { seconds: 60 } }, 'not_admitted', /waiting/],
  ...invalidBodies(`POST ${QUEUE}/tickets/{id}/renew`, [
    [{}, /seconds/],
    [{ seconds: 0 }, /seconds/],
  ]),
  ...invalidBodies(`POST ${QUEUE}/tickets/{id}/admit`, [[{ counter: '2' }, /counter/]]),
  ...invalidBodies(`POST ${QUEUE}/tickets/{id}/requeue`, [[{ rank: 1 }, /rank/]]),
  ...invalidBodies(`DELETE ${QUEUE}/tickets/{id}`, [[{ why: 'Bot' }, /why/]]),
];
