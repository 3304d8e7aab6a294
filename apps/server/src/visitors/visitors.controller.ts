import type { IncomingHttpHeaders } from 'node:http';
import { applyDecorators, Controller, Delete, Get, Header, Headers, Param, Post } from '@nestjs/common';
import { ApiBearerAuth, ApiTags } from '@nestjs/swagger';
import type { QueueSummary, Ticket } from '#protocol';
import { bearerToken } from '../access/bearer-token.ts';
import { Open } from '../access/route-access.ts';
import { ANY_ORIGIN } from '../http/any-origin.ts';
import { Documented } from '../openapi/documented.decorator.ts';
import { ref } from '../openapi/schemas.ts';
import { TicketPresenter } from '../tickets/ticket.presenter.ts';
import { HolderService } from './holder.service.ts';
import { SummaryService } from './summary.service.ts';

/** Open to everyone and to any origin, and never cached. */
export function ForVisitors(): MethodDecorator {
  const headers = Object.entries({ ...ANY_ORIGIN, 'cache-control': 'no-store' });
  return applyDecorators(Open(), ...headers.map(([name, value]) => Header(name, value)));
}

@ApiTags('Visitors')
@Controller('v1/queues/:queue')
export class VisitorsController {
  constructor(
    private readonly holders: HolderService,
    private readonly summaries: SummaryService,
    private readonly presenter: TicketPresenter,
  ) {}

  @Get()
  @ForVisitors()
  @Documented("Read a queue's public summary, at most a second old", ref('QueueSummary'))
  summary(@Param('queue') queue: string): Promise<QueueSummary> {
    return this.summaries.get(queue);
  }

  @Post('ticket/renew')
  @ForVisitors()
  @ApiBearerAuth('token')
  @Documented('Extend the visit', ref('Ticket'))
  async renew(@Param('queue') queue: string, @Headers() headers: IncomingHttpHeaders): Promise<Ticket> {
    return this.presenter.withPass(await this.holders.renew(queue, bearerToken(headers)));
  }

  @Delete('ticket')
  @ForVisitors()
  @ApiBearerAuth('token')
  @Documented('Leave the queue, or finish the visit', ref('Ticket'))
  async leave(@Param('queue') queue: string, @Headers() headers: IncomingHttpHeaders): Promise<Ticket> {
    return this.presenter.forHolder(await this.holders.leave(queue, bearerToken(headers)));
  }
}
