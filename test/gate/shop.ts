import { once } from 'node:events';
import { createServer, get, type IncomingHttpHeaders, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { QueueApi, type Reply } from '../support/api.ts';
import { freePort } from '../support/processes.ts';
import { type PrivateRedis, startRedis } from '../support/redis.ts';
import { type Replica, startReplica } from '../support/replica.ts';
import { type ProxyName, startProxy } from './proxies.ts';

export const PAGE_LOAD = { accept: 'text/html', 'sec-fetch-mode': 'navigate' };

interface Arrival {
  url: string;
  body: string;
  headers: IncomingHttpHeaders;
}

export interface Shop {
  /** The proxy's origin. */
  url: string;
  sitePort: number;
  queue: QueueApi;
  replica: Replica;
  redis: PrivateRedis;
  /** What the site serves at these paths, besides its one page. */
  scripts: Map<string, string>;
  /** What has reached the site during this test. */
  arrivals: Arrival[];
  /** A GET through the proxy with the path exactly as given, which a URL parser would tidy. */
  get: (path: string, headers?: Record<string, string>, origin?: string) => Promise<Reply<string>>;
}

export async function listen(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** A site that knows nothing of Fairline. */
function createSite(shop: Shop): Server {
  return createServer((request, response) => {
    const { url = '', headers } = request;
    void text(request).then((body) => {
      shop.arrivals.push({ url, body, headers });
      if (url === '/crash') return response.destroy();
      const script = shop.scripts.get(url);
      if (script) return response.writeHead(200, { 'content-type': 'text/javascript' }).end(script);
      response.setHeader('set-cookie', ['cart=1; Path=/', 'theme=dark; Path=/']);
      response.writeHead(url === '/private' ? 401 : 200, { 'content-type': 'text/html' });
      return response.end('<!doctype html><link rel="icon" href="data:,"><h1>Shop</h1>');
    });
  });
}

/** Gives the calling spec a site behind a real proxy, and each of its tests a new queue "sale". */
export function useShop(name: ProxyName): Shop {
  const shop = { scripts: new Map() } as Shop;
  const site = createSite(shop);
  let proxy: Awaited<ReturnType<typeof startProxy>>;
  shop.get = async (path, headers, origin = shop.url) => {
    const [reply] = (await once(get(origin, { path, headers }), 'response')) as [IncomingMessage];
    return { status: reply.statusCode ?? 0, headers: reply.headers, body: await text(reply) };
  };
  beforeAll(async () => {
    shop.redis = await startRedis({ args: ['--appendonly', 'yes', '--appendfsync', 'always'] });
    shop.sitePort = await listen(site);
    const port = await freePort();
    const env = { FAIRLINE_PUBLIC_URL: `http://127.0.0.1:${port}/_fairline` };
    shop.replica = await startReplica({ redisUrl: shop.redis.url, env });
    proxy = await startProxy(name, { port, sitePort: shop.sitePort, fairlinePort: shop.replica.port });
    shop.url = proxy.url;
    shop.queue = new QueueApi(shop.replica.url, 'sale');
  }, 300_000);
  beforeEach(async () => {
    shop.arrivals = [];
    await shop.queue.create();
  });
  afterEach(() => shop.queue.destroy());
  afterAll(async () => {
    await proxy.stop();
    site.close();
    await shop.replica.stop();
    await shop.redis.stop();
  });
  return shop;
}

/** Joins, is admitted out of turn, and reads the pass. */
export async function admit(queue: QueueApi, userId?: string): Promise<{ id: string; pass: string }> {
  const [ticket] = await queue.bulkJoin([{ userId }]);
  if (!ticket) throw new Error('The join gave no ticket');
  await queue.act('admit', ticket);
  return { id: ticket.id, pass: (await queue.read(ticket)).pass as string };
}
