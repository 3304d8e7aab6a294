import type { JoinedTicket, Problem, QueueSummary, Ticket } from '#protocol';
import { FairlineError } from './client.error.ts';
import { sleep } from './delay.ts';

const REQUEST_TIMEOUT_MS = 10_000;
const MAX_RETRY_AFTER_MS = 3_600_000;

const TICKET_ROUTES = {
  read: ['GET', '/ticket'],
  peek: ['GET', '/ticket?peek=true'],
  renew: ['POST', '/ticket/renew'],
  leave: ['DELETE', '/ticket'],
} as const;

export type TicketAction = keyof typeof TICKET_ROUTES;

function retryAfterMs(header: string): number {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Math.min(ms || 0, MAX_RETRY_AFTER_MS);
}

/** A proxy in front of Fairline answers in its own words, so only its status can be read. */
function foreignError({ status, url }: Response): FairlineError {
  const busy = status === 429 ? 'rate_limited' : 'unavailable';
  return status >= 500 || status === 429 || status === 408
    ? new FairlineError(busy, `${url} answered ${String(status)}.`)
    : new FairlineError('unexpected_reply', `${url} answered ${String(status)}, but not as Fairline does.`);
}

/** One attempt at each visitor route. No request starts before the last `Retry-After` has passed. */
export class VisitorApi {
  private readonly queueUrl: string;
  private quietUntil = 0;

  constructor(queueUrl: string) {
    this.queueUrl = queueUrl;
  }

  summary(signal?: AbortSignal): Promise<QueueSummary> {
    return this.request('GET', '', {}, signal);
  }

  join(key: string, signal?: AbortSignal): Promise<JoinedTicket> {
    return this.request('POST', '/tickets', { headers: { 'idempotency-key': key } }, signal);
  }

  redeem(invite: string, signal?: AbortSignal): Promise<JoinedTicket> {
    return this.request('POST', '/tickets', { body: JSON.stringify({ invite }) }, signal);
  }

  ticket(action: TicketAction, token: string, signal?: AbortSignal): Promise<Ticket> {
    const [method, path] = TICKET_ROUTES[action];
    return this.request(method, path, { headers: { authorization: `Bearer ${token}` } }, signal);
  }

  async quiet(signal?: AbortSignal): Promise<void> {
    while (performance.now() < this.quietUntil && !signal?.aborted) {
      await sleep(this.quietUntil - performance.now(), signal);
    }
  }

  private async request<T>(
    method: string,
    path: string,
    init: RequestInit,
    signal: AbortSignal | undefined,
  ): Promise<T> {
    await this.quiet(signal);
    const { response, text } = await this.exchange(this.queueUrl + path, { method, ...init }, signal);
    const retryAfter = response.headers.get('retry-after');
    if (retryAfter) this.quietUntil = performance.now() + retryAfterMs(retryAfter) * (1 + Math.random() / 4);

    let body: Partial<Problem> | null;
    try {
      body = JSON.parse(text) as typeof body;
    } catch {
      throw foreignError(response);
    }
    if (response.ok && body) return body as T;
    throw body?.code && body.detail ? new FairlineError(body.code, body.detail) : foreignError(response);
  }

  private async exchange(
    url: string,
    init: RequestInit,
    signal: AbortSignal | undefined,
  ): Promise<{ response: Response; text: string }> {
    signal?.throwIfAborted();
    // `AbortSignal.any` would shut out phones older than iOS 17.4.
    const attempt = new AbortController();
    void sleep(REQUEST_TIMEOUT_MS, attempt.signal).then(end);
    signal?.addEventListener('abort', end);
    function end(): void {
      signal?.removeEventListener('abort', end);
      attempt.abort();
    }
    try {
      const response = await fetch(url, { ...init, signal: attempt.signal });
      return { response, text: await response.text() };
    } catch (cause) {
      signal?.throwIfAborted();
      throw new FairlineError('unreachable', `${url} did not answer.`, { cause });
    } finally {
      end();
    }
  }
}
