import { randomInt } from 'node:crypto';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { ANY_ORIGIN } from '../http/any-origin.ts';
import { problemOf } from '../http/problem.ts';
import { problemCounts } from '../metrics/request-meters.ts';
import { placeCookieName } from '../pages/waiting/place-cookies.ts';
import { type LoadGauge, OVERLOADED } from './load-gauge.ts';

const PER_TURN = 64;
/** Of those, so many newcomers are served however long they waited: the line keeps growing through a flood. */
const SERVED_PER_TURN = 16;
const PATIENCE_MS = 100;
const MAX_SET_ASIDE = 16_384;

const JOIN = /^\/v1\/queues\/[^/?]+\/tickets\/?(\?|$)/;
const READ = /^\/v1\/queues\/[^/?]+(\/ticket)?\/?(\?|$)/;
const PAGE = /^\/q\/([^/?]+)(\?|$)/;

const BODY = JSON.stringify(problemOf(OVERLOADED));
const HEADERS = {
  ...ANY_ORIGIN,
  'access-control-expose-headers': 'Retry-After',
  'content-type': 'application/problem+json; charset=utf-8',
  'content-length': Buffer.byteLength(BODY),
  'cache-control': 'no-store',
};

/** Requests for the waiting page, which words the refusal itself, in the visitor's language. */
export const refusedPages = new WeakSet<IncomingMessage>();

interface SetAside {
  response: ServerResponse;
  isNewcomer: boolean;
  atMs: number;
}

/** Undefined for what is never shed: the admin, health, the gate, renewals and leaving. */
function senderOf({ method, url = '', headers }: IncomingMessage): 'newcomers' | 'holders' | undefined {
  if (method === 'POST') return JOIN.test(url) ? 'newcomers' : undefined;
  if (method !== 'GET') return undefined;
  if (READ.test(url)) return 'holders';
  const queue = PAGE.exec(url)?.[1];
  return queue === undefined
    ? undefined
    : headers.cookie?.includes(`${placeCookieName(queue)}=`)
      ? 'holders'
      : 'newcomers';
}

/**
 * Orders requests while the process is behind. A refusal costs nearly as much as a join, so refusing on sight would
 * free little. Those who are shed are set aside and answered a few in each turn of the event loop, which keeps turns
 * short for everyone else.
 */
export class Triage {
  private readonly setAside: SetAside[] = [];

  constructor(
    private readonly gauge: LoadGauge,
    private readonly serve: RequestListener,
  ) {}

  take(request: IncomingMessage, response: ServerResponse): void {
    const sender = senderOf(request);
    if (!sender || !this.gauge[sender].sheds) return this.serve(request, response);
    if (this.setAside.length >= MAX_SET_ASIDE) return this.refuse(response);
    const entry = { response, isNewcomer: sender === 'newcomers', atMs: performance.now() };
    if (this.setAside.push(entry) === 1) setImmediate(() => this.answerSome());
  }

  private answerSome(): void {
    const { newcomers, holders } = this.gauge;
    const nowMs = performance.now();
    this.setAside.splice(0, PER_TURN).forEach(({ response, isNewcomer, atMs }, i) => {
      if (response.req.socket.destroyed) return;
      const isLate = nowMs - atMs > PATIENCE_MS;
      // Turns are short now, so it is this wait that shows the flood to last.
      if (isLate) newcomers.prolong(nowMs);
      if (isNewcomer && !holders.sheds && (!isLate || i < SERVED_PER_TURN))
        this.serve(response.req, response);
      else this.refuse(response);
    });
    if (this.setAside.length > 0) setImmediate(() => this.answerSome());
  }

  private refuse(response: ServerResponse): void {
    const request = response.req;
    if (PAGE.test(request.url ?? '')) {
      refusedPages.add(request);
      return this.serve(request, response);
    }
    problemCounts.unavailable++;
    // At random, so that the refused do not return as one.
    response.writeHead(503, { ...HEADERS, 'retry-after': String(randomInt(1, 4)) }).end(BODY);
  }
}
