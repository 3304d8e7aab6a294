import { setTimeout as sleep } from 'node:timers/promises';
import type { JoinedTicket } from '#protocol';
import { type RequestOptions, send } from '../support/api.ts';
import { ADMIN_TOKEN } from '../support/replica.ts';
import { type Action, type Exchange, mayRetry, succeeded } from './history.ts';

const RETRY_MS = 50;
const GIVE_UP_MS = 40_000;

export interface Request extends RequestOptions {
  action: Exclude<Action, 'watch'>;
  queue: string;
  subject: string;
  /** A replica to ask, in place of the balancer. */
  via?: string;
}

const ROUTES = {
  join: ['POST', '', '/tickets'],
  repeat: ['POST', '', '/tickets'],
  read: ['GET', '', '/ticket'],
  leave: ['DELETE', '', '/ticket'],
  bulk: ['POST', '/admin', '/tickets'],
  drain: ['POST', '/admin', '/drain'],
} as const;

type Body = JoinedTicket & { tickets?: JoinedTicket[]; admitted?: JoinedTicket[] };

/** Sends requests, and writes each down with its reply. */
export class Recorder {
  readonly history: Exchange[] = [];
  private readonly url: string;
  private readonly unanswered = new Set<Exchange>();
  private closed = false;

  constructor(url: string) {
    this.url = url;
  }

  async attempt({ action, queue, subject, via = this.url, ...options }: Request): Promise<Exchange> {
    const [method, area, path] = ROUTES[action];
    const exchange: Exchange = {
      action,
      queue,
      subject,
      sentMs: performance.now(),
      answeredMs: 0,
      status: 0,
      tickets: [],
    };
    this.unanswered.add(exchange);
    const reply = await send<Body>(method, `${via}/v1${area}/queues/${queue}${path}`, {
      ...(area && { token: ADMIN_TOKEN }),
      ...options,
    }).catch(() => undefined);
    this.unanswered.delete(exchange);
    exchange.answeredMs = performance.now();
    exchange.status = reply?.status ?? 0;
    if (reply && succeeded(exchange))
      exchange.tickets = reply.body.tickets ?? reply.body.admitted ?? [reply.body];
    this.history.push(exchange);
    return exchange;
  }

  /** Repeats a request, key and all, until it has an answer. */
  async insist(request: Request): Promise<Exchange> {
    const deadlineMs = performance.now() + GIVE_UP_MS;
    for (;;) {
      const exchange = await this.attempt(request);
      if (!mayRetry(exchange) || this.closed) return exchange;
      if (performance.now() > deadlineMs)
        throw new Error(`A ${request.action} still gets ${exchange.status}`);
      await sleep(RETRY_MS);
    }
  }

  /** The requests sent since then that have been answered. */
  since(fromMs: number): Exchange[] {
    return this.history.filter(({ sentMs }) => sentMs >= fromMs);
  }

  /** How long the oldest unanswered request has waited. */
  longestWaitMs(): number {
    const [oldest] = this.unanswered;
    return oldest ? performance.now() - oldest.sentMs : 0;
  }

  close(): void {
    this.closed = true;
  }
}
