import { setTimeout as sleep } from 'node:timers/promises';
import type { Problem } from '#protocol';
import { Failure } from '../failure.ts';
import { ApiFailure } from './api.failure.ts';
import type { ServerAddress } from './server-address.ts';

const TIMEOUT_MS = 15_000;
/** Draining a large queue is one long request. */
const KEYED_TIMEOUT_MS = 120_000;
/** The first is short for a lost reply; together they outlast a restart of Redis. */
const RETRY_DELAYS_MS = [250, 1_000, 2_000, 4_000, 8_000];

export interface AdminRequest {
  body?: object;
  query?: Record<string, string | undefined>;
  /** An Idempotency-Key, with which the request is retried. */
  key?: string;
}

/** The admin API below /v1/admin/queues. Every rejection is a `Failure`. */
export class AdminApi {
  readonly #server: ServerAddress;
  /** Until a connection was made, a refused one means a wrong address rather than a restart. */
  #reached = false;

  constructor(server: ServerAddress) {
    this.#server = server;
  }

  async send<Reply>(method: string, path: string, request: AdminRequest = {}): Promise<Reply> {
    const delaysMs = request.key === undefined ? [] : RETRY_DELAYS_MS;
    for (const delayMs of delaysMs) {
      try {
        return await this.#attempt(method, path, request);
      } catch (error) {
        if ((error as Failure).kind !== 'unreachable' || !this.#reached) throw error;
        await sleep(delayMs);
      }
    }
    return this.#attempt(method, path, request);
  }

  /** Whether any request may have reached the server. */
  get reached(): boolean {
    return this.#reached;
  }

  async #attempt<Reply>(
    method: string,
    path: string,
    { body, query = {}, key }: AdminRequest,
  ): Promise<Reply> {
    const { url, token, tokenSource } = this.#server;
    const address = new URL(`${url}/v1/admin/queues${path && `/${path}`}`);
    for (const [name, value] of Object.entries(query)) if (value) address.searchParams.set(name, value);
    let response: Response;
    let text: string;
    try {
      response = await fetch(address, {
        method,
        headers: {
          authorization: `Bearer ${token}`,
          ...(body && { 'content-type': 'application/json' }),
          ...(key && { 'idempotency-key': key }),
        },
        body: JSON.stringify(body),
        // A followed redirect can turn a POST into a GET, whose success would be taken for the POST's.
        redirect: 'manual',
        signal: AbortSignal.timeout(key ? KEYED_TIMEOUT_MS : TIMEOUT_MS),
      });
      text = await response.text();
    } catch (error) {
      const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      this.#reached ||= code !== 'ECONNREFUSED' && code !== 'ENOTFOUND';
      throw new Failure('unreachable', `No answer from ${url}: ${message || code}`);
    }

    this.#reached = true;
    const type = response.headers.get('content-type') ?? '';
    if (response.status === 204) return undefined as Reply;
    if (response.ok && type.includes('application/json')) return JSON.parse(text) as Reply;
    if (type.includes('application/problem+json'))
      throw new ApiFailure(JSON.parse(text) as Problem, tokenSource);
    const location = response.headers.get('location');
    throw new Failure(
      response.status >= 500 ? 'unreachable' : 'badInput',
      `${url} answered HTTP ${response.status}${location ? `, pointing to ${location}` : ''}, and not as Fairline's admin API does.`,
      'FAIRLINE_URL must lead to Fairline itself: a protected site mounts only the visitor routes.',
    );
  }
}
