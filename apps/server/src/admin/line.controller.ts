import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiBearerAuth, ApiTags } from '@nestjs/swagger';
import {
  type AuditReport,
  type Caller,
  type JoinedTicket,
  Refusal,
  type Ticket,
  type TicketPage,
} from '#protocol';
import { QueueStore } from '#queue';
import { CalledBy, requireAccess } from '../access/caller.ts';
import { OpenTo } from '../access/route-access.ts';
import { Documented } from '../openapi/documented.decorator.ts';
import { arrayOf, COUNT, object, ref } from '../openapi/schemas.ts';
import { TicketPresenter } from '../tickets/ticket.presenter.ts';
import { BulkJoinDto, DrainDto, EmptyDto, ListQueryDto, ReasonDto } from './admin.dto.ts';
import { OperationKey } from './operation-key.decorator.ts';
import { searchTickets } from './ticket-search.ts';

type Drained = { admitted: Ticket[]; waiting: number } | { admittedCount: number; waiting: number };

/** Requests about many of a queue's tickets at once. */
@ApiTags('Admin: the line')
@ApiBearerAuth('admin')
@Controller('v1/admin/queues/:queue')
export class LineController {
  constructor(
    private readonly store: QueueStore,
    private readonly presenter: TicketPresenter,
  ) {}

  @Post('drain')
  @OpenTo('serve')
  @Documented('Admit the first tickets, or all', {
    oneOf: [
      object({ admitted: arrayOf(ref('Ticket')), waiting: COUNT }),
      object({ admittedCount: COUNT, waiting: COUNT }),
    ],
  })
  async drain(
    @Param('queue') queue: string,
    @Body() body: DrainDto,
    @CalledBy() caller: Caller,
    @OperationKey() idempotencyKey?: string,
  ): Promise<Drained> {
    const { count, all } = body;
    const desk = body.desk ?? undefined;
    if ((count === undefined) === (all === undefined)) {
      throw new Refusal('invalid_request', 'Give either "count" or "all": true.');
    }
    if (count === undefined) {
      requireAccess(caller, 'admin');
      const emptied = await this.store.admin.empty(queue, { action: 'admit', note: desk, idempotencyKey });
      return { admittedCount: emptied.count, waiting: emptied.waiting };
    }
    const { admitted, waiting } = await this.store.admin.drain(queue, { count, desk, idempotencyKey });
    return { admitted: admitted.map((stored) => this.presenter.forAdmin(stored)), waiting };
  }

  @Post('clear')
  @Documented('Remove everyone who is waiting now; visits go on', object({ removedCount: COUNT }))
  async clear(
    @Param('queue') queue: string,
    @Body() { reason }: ReasonDto,
    @OperationKey() idempotencyKey?: string,
  ): Promise<{ removedCount: number }> {
    const note = reason ?? undefined;
    return {
      removedCount: (await this.store.admin.empty(queue, { action: 'remove', note, idempotencyKey })).count,
    };
  }

  @Post('tickets')
  @OpenTo('join')
  @Documented('Join many visitors, all or none', object({ tickets: arrayOf(ref('JoinedTicket')) }))
  async join(
    @Param('queue') queue: string,
    @Body() { visitors }: BulkJoinDto,
    @OperationKey() idempotencyKey?: string,
  ): Promise<{ tickets: JoinedTicket[] }> {
    const entrants = visitors.map(({ userId, lane }) => ({
      userId: userId ?? undefined,
      lane: lane ?? undefined,
    }));
    const tickets = await this.store.admin.join(queue, entrants, { idempotencyKey });
    return {
      tickets: tickets.map((stored) => this.presenter.withToken(this.presenter.forAdmin(stored), stored)),
    };
  }

  @Post('audit')
  @Documented(
    'Check the indexes against the tickets, and repair them',
    object<AuditReport>({ checked: COUNT, repaired: COUNT, unaccounted: { type: 'integer' } }),
  )
  audit(@Param('queue') queue: string, @Body() _body: EmptyDto): Promise<AuditReport> {
    return this.store.audit.run(queue);
  }

  @Get('tickets')
  @OpenTo('read')
  @Documented(
    'List the tickets in a state, or look one up',
    object({ tickets: arrayOf(ref('Ticket')), nextCursor: { type: 'string', nullable: true } }),
  )
  async list(
    @Param('queue') queue: string,
    @Query() query: ListQueryDto,
    @CalledBy() caller: Caller,
  ): Promise<TicketPage> {
    const { tickets, nextCursor } = await searchTickets(this.store, queue, query, caller);
    return { tickets: tickets.map((stored) => this.presenter.forAdmin(stored)), nextCursor };
  }
}
