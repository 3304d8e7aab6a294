import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Ticket } from '#protocol';
import { bearerToken } from '../access/bearer-token.ts';
import { ANY_ORIGIN, answerPreflights } from '../http/any-origin.ts';
import { idempotencyKey } from '../http/idempotency-key.ts';
import { sendProblem } from '../http/problem.filter.ts';
import { sendInBurst } from '../http/reply-burst.ts';
import { requestSeconds } from '../metrics/request-meters.ts';
import { TicketPresenter } from '../tickets/ticket.presenter.ts';
import { validated } from '../validation/body.pipe.ts';
import { HolderService } from './holder.service.ts';
import { JoinDto } from './join.dto.ts';
import { JoinService } from './join.service.ts';

type QueueRoute = { Params: { queue: string }; Querystring: { peek?: string } };
type QueueRequest = FastifyRequest<QueueRoute>;

const MIN_KEY_LENGTH = 16;
const TICKET_HEADERS = Object.entries({
  ...ANY_ORIGIN,
  'content-type': 'application/json; charset=utf-8',
  'cache-control': 'no-store',
}).flat();

function sendTicket(reply: FastifyReply, status: number, ticket: Ticket): void {
  const body = JSON.stringify(ticket);
  sendInBurst(reply, status, [...TICKET_HEADERS, 'content-length', String(Buffer.byteLength(body))], body);
}

function hasBody({ headers }: FastifyRequest): boolean {
  return (headers['content-length'] ?? '0') !== '0' || headers['transfer-encoding'] !== undefined;
}

/** Join and read, the two routes that a crowd calls. They skip Nest's pipeline, which would halve their rate. */
@Injectable()
export class HotRoutes implements OnModuleInit {
  constructor(
    private readonly adapterHost: HttpAdapterHost,
    private readonly joins: JoinService,
    private readonly holders: HolderService,
    private readonly presenter: TicketPresenter,
  ) {}

  onModuleInit(): void {
    const fastify = this.adapterHost.httpAdapter.getInstance<FastifyInstance>();
    const config = { access: 'open', timesItself: true } as const;
    fastify.post<QueueRoute>('/v1/queues/:queue/tickets', {
      config,
      // Most joins have no body, and need not pass through the body parser.
      onRequest: (request, reply, parseBody) =>
        hasBody(request) ? parseBody() : void this.join(request, reply),
      handler: (request, reply) => void this.join(request, reply),
    });
    fastify.get<QueueRoute>(
      '/v1/queues/:queue/ticket',
      { config },
      (request, reply) => void this.read(request, reply),
    );
    answerPreflights(fastify);
  }

  private async join(request: QueueRequest, reply: FastifyReply): Promise<void> {
    const startedMs = performance.now();
    try {
      const body = request.body === undefined ? undefined : validated(JoinDto, request.body);
      const stored = await this.joins.join({
        queue: request.params.queue,
        address: request.ip ?? '',
        idempotencyKey: idempotencyKey(request.headers, MIN_KEY_LENGTH),
        invite: body?.invite,
      });
      const ticket = this.presenter.withPass(stored);
      sendTicket(reply, stored.isNew ? 201 : 200, this.presenter.withToken(ticket, stored));
    } catch (error) {
      sendProblem(reply, error);
    }
    requestSeconds.join.observeSince(startedMs);
  }

  private async read(request: QueueRequest, reply: FastifyReply): Promise<void> {
    const startedMs = performance.now();
    try {
      const way = request.query.peek === 'true' ? 'peek' : 'read';
      const stored = await this.holders[way](request.params.queue, bearerToken(request.headers));
      sendTicket(
        reply,
        200,
        way === 'read' ? this.presenter.withPass(stored) : this.presenter.forHolder(stored),
      );
    } catch (error) {
      sendProblem(reply, error);
    }
    requestSeconds.read.observeSince(startedMs);
  }
}
