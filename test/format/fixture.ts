import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type JoinedTicket, TICKET_STATES } from '#protocol';
import { readLuaFile } from '../../libs/queue/src/scripts/script-source.ts';
import { bodyOf, QueueApi, send } from '../support/api.ts';
import { ADMIN_TOKEN, PROJECT_ROOT, type Replica, startReplica } from '../support/replica.ts';

export const FIXTURES = join(PROJECT_ROOT, 'test/format/fixtures');

/** What people held when a fixture was made, and what the API said then. */
export interface Issued {
  madeAtMs: number;
  holders: Pick<JoinedTicket, 'queue' | 'id' | 'token' | 'state'>[];
  idempotencyKey: string;
  invite: string;
  visit: string;
  apiKey: string;
  seen: Awaited<ReturnType<typeof observe>>;
}

/** A server on a data folder alone, whose clock and whose scripts' clock start at `nowMs`. */
export function serveFolder(dataDir: string, nowMs: number): Promise<Replica> {
  const shiftMs = nowMs - Date.now();
  const shifted = `local realNowMs = nowMs\nnowMs = function() return realNowMs() + (${shiftMs}) end\n`;
  return startReplica({
    redisUrl: '',
    lua: { 'lib/clock.lua': readLuaFile('lib/clock') + shifted },
    env: {
      FAIRLINE_DATA_DIR: dataDir,
      FAIRLINE_SECRET: undefined,
      FAIRLINE_ADMIN_TOKEN: undefined,
      CLOCK_SHIFT_MS: String(shiftMs),
      NODE_OPTIONS: `--import ${pathToFileURL(join(FIXTURES, '../shifted-date.preload.ts')).href}`,
    },
  });
}

/** Everything stored that the API shows, less what changes from one read to the next. */
export async function observe(url: string) {
  const get = (path: string) => bodyOf(send<object>('GET', url + path, { token: ADMIN_TOKEN }));
  const seen: Record<string, object> = {};
  for (const path of ['/v1/admin/queues', '/v1/admin/keys', '/v1/admin/log', '/.well-known/jwks.json'])
    seen[path] = await get(path);
  for (const name of ['sale', 'raffle']) {
    for (const state of TICKET_STATES) seen[`${name} ${state}`] = await new QueueApi(url, name).list(state);
    seen[`${name} summary`] = await get(`/v1/queues/${name}`);
  }
  seen.board = await get('/v1/queues/sale/board');
  seen.waits = ((await get('/v1/admin/queues/sale/history')) as { total: object }).total;
  const passing = new Set(['pollAfterSeconds', 'etaSeconds', 'opensInSeconds']);
  return JSON.parse(
    JSON.stringify(seen, (key, value: unknown) => (passing.has(key) ? undefined : value)),
  ) as object;
}
