import type { IncomingHttpHeaders } from 'node:http';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { parseCookie } from 'cookie';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { type GateVerdict, isPageLoad, PASS_HEADER, Refusal } from '#protocol';
import { duringOutage } from '../flow/during-outage.ts';
import { sendProblem } from '../http/problem.filter.ts';
import { sendInBurst } from '../http/reply-burst.ts';
import { problemOf } from '../http/problem.ts';
import { requestSeconds } from '../metrics/request-meters.ts';
import { CredentialChecker } from './credential.checker.ts';
import { GateService } from './gate.service.ts';
import { SiteAddresses } from './site-addresses.ts';
import { visitCookieName } from './visit-cookie.ts';

type GateRoute = { Params: { queue: string } };
type GateRequest = FastifyRequest<GateRoute>;
type Headers = Record<string, string | undefined>;

/** How one kind of proxy names the visitor's request. Proxies pass clients' headers on, so each reads only its own. */
interface Dialect {
  needs: string;
  url: (headers: Headers) => string | undefined;
  method: string;
  /** nginx turns every status but 2xx, 401 and 403 into 500. */
  canRedirect: boolean;
}

const DIALECTS: Record<string, Dialect> = {
  nginx: {
    needs: 'X-Original-URL',
    url: (headers) => headers['x-original-url'],
    method: 'x-original-method',
    canRedirect: false,
  },
  forward: {
    needs: 'X-Forwarded-Proto, X-Forwarded-Host and X-Forwarded-Uri',
    url: ({ 'x-forwarded-proto': proto, 'x-forwarded-host': host, 'x-forwarded-uri': uri }) =>
      proto && host && uri?.startsWith('/') ? `${proto.replace(/^ws/, 'http')}://${host}${uri}` : undefined,
    method: 'x-forwarded-method',
    canRedirect: true,
  },
};

const NOT_ADMITTED = problemOf(
  new Refusal('unauthorized', 'This site has a queue. Wait your turn at waitingUrl.'),
);
const MAX_HOST_LENGTH = 255;
const AS_SENT = { decode: (value: string): string => value };

function credentialsOf(queue: string, headers: IncomingHttpHeaders): string[] {
  const pass = headers[PASS_HEADER] as string | undefined;
  const visit = headers.cookie && parseCookie(headers.cookie, AS_SENT)[visitCookieName(queue)];
  return pass ? (visit ? [pass, visit] : [pass]) : visit ? [visit] : [];
}

/** Both headers are always sent, so that a proxy always overwrites any that the client made up. */
function allow(reply: FastifyReply, { ticketId = '', userId = '' }: GateVerdict): void {
  sendInBurst(reply, 204, ['fairline-ticket-id', ticketId, 'fairline-user-id', userId && encodeURI(userId)]);
}

/** Node gives a header's bytes as Latin-1, so each of these characters is one byte that was sent unencoded. */
function escapeBytes(header = ''): string {
  return header.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** A form cannot be sent again after the wait, so its sender returns to the page that held it. */
function returnAddress(dialect: Dialect, headers: Headers): string {
  const url = escapeBytes(dialect.url(headers));
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.hostname.length > MAX_HOST_LENGTH) {
    throw new Refusal(
      'invalid_request',
      `The proxy must name the visitor's full address in ${dialect.needs}.`,
    );
  }
  const { referer, [dialect.method]: method = 'GET' } = headers;
  return method !== 'GET' && referer?.startsWith(`${parsed.origin}/`) ? escapeBytes(referer) : url;
}

/** The routes that a proxy asks before each request to the site. Like join and read, they skip Nest's pipeline. */
@Injectable()
export class GateRoutes implements OnModuleInit {
  constructor(
    private readonly adapterHost: HttpAdapterHost,
    private readonly gate: GateService,
    private readonly credentials: CredentialChecker,
    private readonly addresses: SiteAddresses,
  ) {}

  onModuleInit(): void {
    const fastify = this.adapterHost.httpAdapter.getInstance<FastifyInstance>();
    const route = (name: string, answer: (request: GateRequest, reply: FastifyReply) => void): void => {
      // A proxy may announce the visitor's body without sending it, so the answer comes before any is read.
      const onRequest = (request: GateRequest, reply: FastifyReply, _readBody: unknown): void => {
        if (this.addresses.isTrustedProxy(request.raw.socket)) return answer(request, reply);
        throw new Refusal('unauthorized', 'The gate answers only the proxies in FAIRLINE_TRUST_PROXY.');
      };
      const config = { access: 'open', timesItself: name in DIALECTS } as const;
      fastify.all<GateRoute>(`/v1/gate/:queue/${name}`, { config, onRequest }, answer);
    };
    for (const [name, dialect] of Object.entries(DIALECTS))
      route(name, (request, reply) => this.check(dialect, request, reply));
    route(
      'finish',
      (request, reply) =>
        void this.finish(request, reply).catch((error: unknown) => sendProblem(reply, error)),
    );
  }

  private check(dialect: Dialect, request: GateRequest, reply: FastifyReply): void {
    const startedMs = performance.now();
    const { queue } = request.params;
    const credentials = credentialsOf(queue, request.raw.headers);
    const verdict = credentials[0] && this.credentials.recent(queue, credentials[0], 'proxy');
    if (verdict) {
      allow(reply, verdict);
      return requestSeconds.gate.observeSince(startedMs);
    }
    void this.gate
      .decide(queue, credentials, request.ip)
      // A proxy that fails open would take a 503 for leave to let a flood in.
      .catch(duringOutage((): GateVerdict => ({ allowed: false })))
      .then((decided) => (decided.allowed ? allow(reply, decided) : this.refuse(dialect, request, reply)))
      .catch((error: unknown) => sendProblem(reply, error))
      .then(() => requestSeconds.gate.observeSince(startedMs));
  }

  private refuse(dialect: Dialect, { params, headers }: GateRequest, reply: FastifyReply): void {
    const waitingUrl = this.addresses.waitingPage(params.queue, returnAddress(dialect, headers as Headers));
    const pageLoad = isPageLoad(headers['sec-fetch-mode'], headers.accept);
    void reply
      .code(pageLoad && dialect.canRedirect ? 302 : 401)
      .headers({ location: waitingUrl, 'fairline-page-load': String(pageLoad), 'cache-control': 'no-store' })
      .type('application/problem+json; charset=utf-8')
      .send(JSON.stringify({ ...NOT_ADMITTED, waitingUrl }));
  }

  private async finish({ params: { queue }, headers }: GateRequest, reply: FastifyReply): Promise<void> {
    for (const credential of credentialsOf(queue, headers)) await this.credentials.finish(queue, credential);
    allow(reply, { allowed: true });
  }
}
