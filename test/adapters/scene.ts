import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { GateError, GateOptions } from '#gate';
import type { QueueSettings } from '#protocol';
import { QueueApi } from '../support/api.ts';
import { FlakyProxy } from '../support/flaky-proxy.ts';
import { type Framework, type Seen, startSite } from './sites.ts';

export const PAGE_LOAD = { accept: 'text/html', 'sec-fetch-mode': 'navigate' };

/** Sends the address as it is written, which `fetch` would normalise, and follows no redirect. */
export async function ask(url: string, headers: Record<string, string> = {}, json?: object) {
  const { origin } = new URL(url);
  const outgoing = request(origin, {
    path: url.slice(origin.length),
    method: json ? 'POST' : 'GET',
    headers: { ...headers, ...(json && { 'content-type': 'application/json' }) },
  });
  const [incoming] = (await once(outgoing.end(json && JSON.stringify(json)), 'response')) as [
    IncomingMessage,
  ];
  const content = await text(incoming);
  const isJson = incoming.headers['content-type']?.includes('json');
  return {
    status: incoming.statusCode,
    headers: incoming.headers,
    location: incoming.headers.location ?? '',
    text: content,
    json: (isJson ? JSON.parse(content) : {}) as Seen & { waitingUrl?: string },
  };
}

/** Loads pages as a browser does, with one jar for each origin. */
export class Guest {
  readonly hops: string[] = [];
  readonly #jars = new Map<string, Map<string, string>>();

  constructor(private readonly dropsCookiesOf?: string) {}

  cookie(origin: string) {
    return [...(this.#jars.get(origin)?.values() ?? [])].join('; ');
  }

  /** Follows redirects, and stops before an address that matches `stopAt`. */
  async load(url: string, stopAt?: RegExp): ReturnType<typeof ask> {
    if (this.hops.push(url) > 20) throw new Error(`A loop: ${this.hops.join('\n')}`);
    const { origin } = new URL(url);
    const reply = await ask(url, { ...PAGE_LOAD, cookie: this.cookie(origin) });
    const jar = this.#jars.get(origin) ?? new Map<string, string>();
    for (const line of reply.headers['set-cookie'] ?? [])
      jar.set(line.replace(/=.*/, ''), line.replace(/;.*/, ''));
    if (origin !== this.dropsCookiesOf) this.#jars.set(origin, jar);
    if (!reply.location || stopAt?.test(reply.location)) return reply;
    return this.load(
      reply.location.startsWith('http') ? reply.location : new URL(reply.location, url).href,
      stopAt,
    );
  }
}

export interface SceneOptions {
  settings?: Partial<QueueSettings>;
  gate?: Partial<GateOptions>;
}

/** A new queue and a site behind it. The site reaches Fairline through `link`, and browsers reach it directly. */
export async function openScene(
  fairlineUrl: string,
  framework: Framework,
  { settings, gate }: SceneOptions = {},
) {
  const queue = new QueueApi(fairlineUrl);
  const link = await new FlakyProxy(fairlineUrl, '/internal').start();
  const errors: GateError[] = [];
  const site = await startSite(framework, {
    url: fairlineUrl,
    internalUrl: link.url,
    queue: queue.name,
    exempt: ['/static/', '/health'],
    timeoutMs: 20_000,
    onError: (error) => errors.push(error),
    ...gate,
  });
  await queue.create({ capacity: 10, allowedOrigins: [site.url], ...settings });
  return {
    queue,
    link,
    site,
    errors,
    get: (target: string, headers?: Record<string, string>, json?: object) =>
      ask(site.url + target, headers, json),
    waitingUrl: (target: string) =>
      `${fairlineUrl}/q/${queue.name}?return=${encodeURIComponent(site.url + target)}&handoff=code`,
    /** A visitor who came in through the waiting page. */
    async enter() {
      const guest = new Guest();
      const { json } = await guest.load(`${site.url}/`);
      expect(json.ticketId).toMatch(/^\d+$/);
      return { id: String(json.ticketId), headers: { cookie: guest.cookie(site.url) } };
    },
    async close() {
      site.stop();
      await link.stop();
      await queue.admin('DELETE', '?force=true');
    },
  };
}

export type Scene = Awaited<ReturnType<typeof openScene>>;
