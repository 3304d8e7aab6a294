import { once } from 'node:events';
import { Agent, request, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import type {
  JoinedTicket,
  Problem,
  Queue,
  QueueSettings,
  QueueSummary,
  Ticket,
  TicketPage,
} from '#protocol';
import { ADMIN_TOKEN } from './replica.ts';

export interface RequestOptions {
  token?: string;
  /** The `Idempotency-Key`. */
  key?: string;
  json?: unknown;
  /** Sent as it is, with no content type but the one in `headers`. */
  raw?: string | Buffer;
  headers?: Record<string, string>;
}

export interface Reply<T> {
  status: number;
  headers: IncomingHttpHeaders;
  /** Parsed when the reply says that it is JSON; otherwise the text. */
  body: T;
}

export type TicketAction = 'admit' | 'requeue' | 'finish';

export interface Visitor {
  userId?: string;
  lane?: string;
}

const agent = new Agent({ keepAlive: true, maxSockets: 64 });

/** One request, whatever its status. The type is the caller's claim about the body. */
export async function send<T = Problem>(
  method: string,
  url: string,
  { token, key, json, raw, headers }: RequestOptions = {},
): Promise<Reply<T>> {
  const payload = json === undefined ? raw : JSON.stringify(json);
  const outgoing = request(url, {
    method,
    agent,
    headers: {
      ...(token !== undefined && { authorization: `Bearer ${token}` }),
      ...(key !== undefined && { 'idempotency-key': key }),
      ...(json !== undefined && { 'content-type': 'application/json' }),
      ...(payload !== undefined && { 'content-length': Buffer.byteLength(payload) }),
      ...headers,
    },
  });
  const [incoming] = (await once(outgoing.end(payload), 'response')) as [IncomingMessage];
  // A server may refuse a large body and hang up while it is still being written.
  outgoing.on('error', () => undefined);
  const content = await text(incoming);
  const isJson = content !== '' && incoming.headers['content-type']?.includes('json');
  return {
    status: incoming.statusCode ?? 0,
    headers: incoming.headers,
    body: (isJson ? JSON.parse(content) : content) as T,
  };
}

/** The body of a 2xx reply. Any other becomes an error with the problem's `status`, `code` and `detail`. */
export async function bodyOf<T>(pending: Promise<Reply<T>>): Promise<T> {
  const { status, body } = await pending;
  if (status >= 200 && status < 300) return body;
  throw Object.assign(new Error(`HTTP ${String(status)}: ${JSON.stringify(body)}`), body as Partial<Problem>);
}

/** One queue through one replica. `visitor` and `admin` give whole replies; the other methods reject on a refusal. */
export class QueueApi {
  readonly url: string;
  readonly name: string;
  readonly #adminToken: string;

  constructor(url: string, name = `q-${crypto.randomUUID()}`, adminToken: string = ADMIN_TOKEN) {
    this.url = url;
    this.name = name;
    this.#adminToken = adminToken;
  }

  /** The same queue through another replica. */
  via(replica: { url: string }): QueueApi {
    return new QueueApi(replica.url, this.name, this.#adminToken);
  }

  visitor<T = Problem>(method: string, path: string, options?: RequestOptions): Promise<Reply<T>> {
    return send(method, `${this.url}/v1/queues/${this.name}${path}`, options);
  }

  admin<T = Problem>(method: string, path: string, options?: RequestOptions): Promise<Reply<T>> {
    return send(method, `${this.url}/v1/admin/queues/${this.name}${path}`, {
      token: this.#adminToken,
      ...options,
    });
  }

  join(key?: string): Promise<JoinedTicket> {
    return bodyOf(this.visitor('POST', '/tickets', { key }));
  }

  read({ token }: { token: string }): Promise<Ticket> {
    return bodyOf(this.visitor('GET', '/ticket', { token }));
  }

  /** Counts as presence, but neither claims an admission nor returns an away ticket. */
  peek({ token }: { token: string }): Promise<Ticket> {
    return bodyOf(this.visitor('GET', '/ticket?peek=true', { token }));
  }

  renew({ token }: { token: string }): Promise<Ticket> {
    return bodyOf(this.visitor('POST', '/ticket/renew', { token }));
  }

  redeem(invite: string): Promise<JoinedTicket> {
    return bodyOf(this.visitor('POST', '/tickets', { json: { invite } }));
  }

  leave({ token }: { token: string }): Promise<Ticket> {
    return bodyOf(this.visitor('DELETE', '/ticket', { token }));
  }

  summary(): Promise<QueueSummary> {
    return bodyOf(this.visitor('GET', ''));
  }

  create(settings: Partial<QueueSettings> = {}): Promise<Queue> {
    return bodyOf(this.admin('PUT', '', { json: settings }));
  }

  update(settings: Partial<QueueSettings>): Promise<Queue> {
    return bodyOf(this.admin('PATCH', '', { json: settings }));
  }

  describe(): Promise<Queue> {
    return bodyOf(this.admin('GET', ''));
  }

  /** Deletes the queue, live tickets and all. */
  async destroy(): Promise<void> {
    await bodyOf(this.admin('DELETE', '?force=true'));
  }

  drain(
    count: number,
    { desk, key }: { desk?: string; key?: string } = {},
  ): Promise<{ admitted: Ticket[]; waiting: number }> {
    return bodyOf(this.admin('POST', '/drain', { json: { count, desk }, key }));
  }

  drainAll(key?: string): Promise<{ admittedCount: number; waiting: number }> {
    return bodyOf(this.admin('POST', '/drain', { json: { all: true }, key }));
  }

  clear({ reason, key }: { reason?: string; key?: string } = {}): Promise<{ removedCount: number }> {
    return bodyOf(this.admin('POST', '/clear', { json: { reason }, key }));
  }

  async bulkJoin(visitors: Visitor[], key?: string): Promise<JoinedTicket[]> {
    const reply = this.admin<{ tickets: JoinedTicket[] }>('POST', '/tickets', { json: { visitors }, key });
    return (await bodyOf(reply)).tickets;
  }

  /** Adds any number of anonymous tickets, in order. */
  async fill(count: number): Promise<JoinedTicket[]> {
    const tickets: JoinedTicket[] = [];
    for (let left = count; left > 0; left -= 1000) {
      tickets.push(...(await this.bulkJoin(Array.from({ length: Math.min(left, 1000) }, () => ({})))));
    }
    return tickets;
  }

  page(query: Record<string, string> = {}): Promise<TicketPage> {
    return bodyOf(this.admin('GET', `/tickets?${new URLSearchParams(query).toString()}`));
  }

  /** Every ticket in a state, following the cursors to the end. */
  async list(state = 'waiting', limit = 1000): Promise<Ticket[]> {
    const query = { state, limit: String(limit) };
    let page = await this.page(query);
    const { tickets } = page;
    while (page.nextCursor !== null) {
      page = await this.page({ ...query, cursor: page.nextCursor });
      tickets.push(...page.tickets);
    }
    return tickets;
  }

  ticket({ id }: { id: string }): Promise<Ticket> {
    return bodyOf(this.admin('GET', `/tickets/${id}`));
  }

  act(action: TicketAction, { id }: { id: string }, json?: { desk: string }): Promise<Ticket> {
    return bodyOf(this.admin('POST', `/tickets/${id}/${action}`, { json }));
  }

  /** An admin's renewal. */
  hold({ id }: { id: string }, seconds: number): Promise<Ticket> {
    return bodyOf(this.admin('POST', `/tickets/${id}/renew`, { json: { seconds } }));
  }

  async invite(visitor: Visitor, ttlSeconds?: number): Promise<string> {
    const json = { visitors: [visitor], ttlSeconds };
    const reply = this.admin<{ invites: [{ invite: string }] }>('POST', '/invites', { json });
    return (await bodyOf(reply)).invites[0].invite;
  }

  async inviteKey(): Promise<string> {
    return (await bodyOf(this.admin<{ key: string }>('GET', '/invite-key'))).key;
  }

  remove({ id }: { id: string }, json?: { reason: string }): Promise<Ticket> {
    return bodyOf(this.admin('DELETE', `/tickets/${id}`, { json }));
  }
}
