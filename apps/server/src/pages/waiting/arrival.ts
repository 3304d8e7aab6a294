import type { FastifyReply, FastifyRequest } from 'fastify';
import type { QueueSummary } from '#protocol';
import type { QueueConfig } from '#queue';
import { PlaceCookies } from './place-cookies.ts';

export type PageRoute = { Params: { queue: string }; Body: URLSearchParams | undefined };
export type PageRequest = FastifyRequest<PageRoute>;

/** One request for the waiting page or for one of its actions, and what has been learnt while answering it. */
export class Arrival {
  readonly queue: string;
  /** The query, less the two markers that Fairline adds. */
  readonly query: URLSearchParams;
  /** The ticket that this page was showing. Its end is news to show; any other ticket's end is old. */
  readonly shownTicketId: string | null;
  /** When the browser was offered a cookie and sent here to show it. */
  readonly offeredAtMs: number;
  readonly cookies: PlaceCookies;
  config: QueueConfig | undefined;
  summary: QueueSummary | undefined;

  constructor(
    readonly request: PageRequest,
    reply: FastifyReply,
    readonly publicUrl: URL,
  ) {
    this.queue = request.params.queue;
    this.query = new URLSearchParams(request.url.replace(/^[^?]*/, ''));
    this.shownTicketId = this.query.get('ticket');
    this.offeredAtMs = Number(this.query.get('cookie'));
    this.query.delete('ticket');
    this.query.delete('cookie');
    const secure = request.protocol === 'https' || publicUrl.origin === `https://${request.host}`;
    this.cookies = new PlaceCookies(this.queue, reply, secure);
  }

  /** The page's address relative to /q/, so that it holds under whatever path a proxy gives Fairline. */
  address(markers: { ticket?: string | null; cookie?: string } = {}): string {
    const query = new URLSearchParams(this.query);
    for (const [name, value] of Object.entries(markers)) if (value) query.set(name, value);
    return encodeURIComponent(this.queue) + (query.size ? `?${query.toString()}` : '');
  }
}
