import { CODE_PARAMETER, type QueueSettings } from '#protocol';
import { bodyOf, QueueApi, type Reply, send } from '../support/api.ts';
import { ADMIN_TOKEN } from '../support/replica.ts';

export const SITE = 'https://shop.example';

export const SETTINGS = {
  title: 'Sale',
  message: 'Soon',
  timeZone: 'Asia/Seoul',
  numberFormat: '{date}-{seq:6}',
  lanes: ['members', 'general'],
  allowedOrigins: [SITE],
  inviteUrl: `${SITE}/login`,
  userIdHeader: 'x-user-id',
  bypassRanges: ['192.0.2.0/24'],
  logo: `data:image/svg+xml;base64,${btoa('<svg xmlns="http://www.w3.org/2000/svg"/>')}`,
  color: '#336699',
  publicBoard: true,
} satisfies Partial<QueueSettings>;

export type Scene = Awaited<ReturnType<typeof setScene>>;

function cookiesOf({ headers }: Reply<unknown>): string[] {
  return (headers['set-cookie'] ?? []).map((cookie) => cookie.replace(/;.*/, ''));
}

/** A new queue, and a valid specimen of everything that Fairline issues for it. */
export async function setScene(url: string) {
  const queue = new QueueApi(url);
  const { settings } = await queue.create(SETTINGS);
  const page = `${url}/q/${queue.name}`;
  const cookies = cookiesOf(await send('GET', page));
  const browse = (address: string) =>
    send<string>('GET', address, { headers: { cookie: cookies.join('; ') } });
  const joined = await browse(page);
  cookies.push(...cookiesOf(joined));
  const waiting = await browse(new URL(joined.headers.location ?? '', page).href);
  const holder = await queue.join();
  await queue.bulkJoin([{ userId: 'ann' }, { userId: 'bo' }, {}, {}]);
  await queue.drain(2);
  const sentOn = await browse(`${page}?handoff=code&return=${SITE}/`);
  cookies.push(...cookiesOf(sentOn));
  const admin = { token: ADMIN_TOKEN };
  const json = { name: 'desk', queues: [queue.name], scopes: ['read'] };
  const key = await bodyOf(send<{ id: string }>('POST', `${url}/v1/admin/keys`, { ...admin, json }));
  const log = await bodyOf(send<{ nextCursor: string }>('GET', `${url}/v1/admin/log?limit=1`, admin));
  return {
    queue,
    settings,
    holder,
    keyId: key.id,
    logCursor: log.nextCursor,
    cookie: cookies.join('; '),
    proof: /name="proof" value="([^"]+)/.exec(waiting.body)?.[1] as string,
    code: new URL(sentOn.headers.location ?? '').searchParams.get(CODE_PARAMETER) as string,
    pass: (await queue.read(holder)).pass as string,
    invite: await queue.invite({ userId: 'cy', lane: 'members' }),
    cursor: (await queue.page({ limit: '1' })).nextCursor as string,
  };
}
