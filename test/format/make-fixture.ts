import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import type { JoinedTicket, Ticket } from '#protocol';
import { FORMAT } from '../../libs/queue/src/queues/queue-config.ts';
import { bodyOf, QueueApi, send } from '../support/api.ts';
import { ADMIN_TOKEN, SECRET } from '../support/replica.ts';
import { Standalone } from '../support/standalone.ts';
import { until } from '../support/wait.ts';
import { FIXTURES, type Issued, observe, serveFolder } from './fixture.ts';

const START_MS = Date.parse('2026-06-01T09:00:00Z');
const idempotencyKey = 'the-key-of-a-waiting-visitor';

/** Leaves a ticket in every state, and people waiting in two lanes. */
async function runSale(sale: QueueApi): Promise<JoinedTicket[]> {
  await sale.create({
    timeZone: 'Asia/Seoul',
    lanes: ['members', 'general'],
    publicBoard: true,
    visitSeconds: 1,
  });
  const reaches = (ticket: Ticket, state: string) =>
    until(async () => (await sale.ticket(ticket)).state === state);
  const expired = await sale.join();
  await sale.drain(1);
  await reaches(expired, 'expired');
  await sale.update({ visitSeconds: 3600, capacity: 1, claimSeconds: 4 });
  const [away] = (await sale.bulkJoin([{}])) as [JoinedTicket];
  await reaches(away, 'away');

  await sale.update({
    status: 'paused',
    message: '곧 열립니다',
    numberFormat: 'A{seq:3}',
    aliasLanguage: 'ko',
  });
  const [finished, admitted] = [await sale.join(), await sale.join()];
  const [left, removed] = [await sale.join(), await sale.join()];
  await sale.drain(2, { desk: '2' });
  await sale.leave(finished);
  await sale.leave(left);
  await sale.remove(removed, { reason: 'Twice in line' });
  const waiting = [
    await sale.join(idempotencyKey),
    ...(await sale.bulkJoin([{ userId: 'ann|1', lane: 'members' }])),
  ];
  return [admitted, ...waiting, expired, away, finished, left, removed];
}

async function issue(url: string): Promise<Omit<Issued, 'madeAtMs'>> {
  const [sale, raffle] = [new QueueApi(url, 'sale'), new QueueApi(url, 'raffle')];
  const tickets = await runSale(sale);
  await raffle.create({ opensAt: new Date(START_MS + 3_600_000).toISOString() });
  tickets.push(...(await raffle.fill(3)));
  const json = { name: 'desk', queues: ['sale'], scopes: ['serve'] };
  const key = await bodyOf(
    send<{ token: string }>('POST', `${url}/v1/admin/keys`, { token: ADMIN_TOKEN, json }),
  );
  const cookie = `fairline-key.${'k'.repeat(24)}=1; fairline-place.sale=0.${tickets[0]?.token}`;
  const page = await send('GET', `${url}/q/sale`, { headers: { cookie } });
  const holders = tickets.map(async ({ queue, id, token }) => {
    return { queue, id, token, state: (await new QueueApi(url, queue).ticket({ id })).state };
  });
  return {
    holders: await Promise.all(holders),
    idempotencyKey,
    invite: await sale.invite({ userId: 'bo', lane: 'members' }),
    visit: /fairline\.sale=([^;]+)/.exec(String(page.headers['set-cookie']))?.[1] as string,
    apiKey: key.token,
    seen: await observe(url),
  };
}

/** Folds the log of commands into one small file. */
async function compact(dataDir: string): Promise<void> {
  const redis = new Redis(join(dataDir, 'redis/redis.sock'));
  await redis.bgrewriteaof();
  await until(async () => (await redis.info('persistence')).includes('aof_rewrite_in_progress:0'));
  redis.disconnect();
}

const target = join(FIXTURES, String(FORMAT));
if (existsSync(target)) throw new Error(`${target} exists. A released format's fixture is never made again.`);
const folder = new Standalone();
const files = { secret: SECRET, 'admin-token': ADMIN_TOKEN, 'first-start': new Date(START_MS).toISOString() };
mkdirSync(folder.dataDir);
for (const [name, text] of Object.entries(files)) writeFileSync(join(folder.dataDir, name), `${text}\n`);
const startedMs = Date.now();
const server = await serveFolder(folder.dataDir, START_MS);
try {
  const issued: Issued = { ...(await issue(server.url)), madeAtMs: START_MS + Date.now() - startedMs };
  await compact(folder.dataDir);
  await server.stop();
  for (const name of [...Object.keys(files), 'redis/appendonlydir'])
    cpSync(join(folder.dataDir, name), join(target, 'data', name), { recursive: true });
  writeFileSync(join(target, 'issued.json'), `${JSON.stringify(issued, null, 2)}\n`);
} finally {
  await server.stop();
  await folder.dispose();
}
