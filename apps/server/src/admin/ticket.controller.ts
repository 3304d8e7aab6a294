import { Body, Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { ApiBearerAuth, ApiParam, ApiTags } from '@nestjs/swagger';
import type { Ticket } from '#protocol';
import { type AdminAction, QueueStore } from '#queue';
import { OpenTo } from '../access/route-access.ts';
import { Documented } from '../openapi/documented.decorator.ts';
import { ref } from '../openapi/schemas.ts';
import { TicketPresenter } from '../tickets/ticket.presenter.ts';
import { DeskDto, EmptyDto, HoldDto, ReasonDto } from './admin.dto.ts';

interface TicketPath {
  queue: string;
  id: string;
}

/** Requests about one ticket. */
@ApiTags('Admin: one ticket')
@ApiBearerAuth('admin')
@ApiParam({ name: 'queue', type: String })
@ApiParam({ name: 'id', type: String })
@Controller('v1/admin/queues/:queue/tickets/:id')
export class TicketController {
  constructor(
    private readonly store: QueueStore,
    private readonly presenter: TicketPresenter,
  ) {}

  @Get()
  @OpenTo('read')
  @Documented('Read a ticket', ref('Ticket'))
  async get(@Param() { queue, id }: TicketPath): Promise<Ticket> {
    return this.presenter.forAdmin(await this.store.admin.get(queue, id));
  }

  @Delete()
  @OpenTo('serve')
  @Documented('Remove a ticket', ref('Ticket'))
  remove(@Param() path: TicketPath, @Body() { reason }: ReasonDto): Promise<Ticket> {
    return this.act(path, { name: 'remove', note: reason });
  }

  @Post('admit')
  @OpenTo('serve')
  @Documented('Call a ticket out of turn, or again', ref('Ticket'))
  admit(@Param() path: TicketPath, @Body() { desk }: DeskDto): Promise<Ticket> {
    return this.act(path, { name: 'admit', note: desk });
  }

  @Post('requeue')
  @OpenTo('serve')
  @Documented('Put an admitted ticket back at its old place', ref('Ticket'))
  requeue(@Param() path: TicketPath, @Body() _body: EmptyDto): Promise<Ticket> {
    return this.act(path, { name: 'requeue' });
  }

  @Post('finish')
  @OpenTo('serve')
  @Documented("End a ticket's visit", ref('Ticket'))
  finish(@Param() path: TicketPath, @Body() _body: EmptyDto): Promise<Ticket> {
    return this.act(path, { name: 'finish' });
  }

  @Post('renew')
  @OpenTo('serve')
  @Documented("Hold a ticket's visit, as for a payment in progress", ref('Ticket'))
  renew(@Param() path: TicketPath, @Body() { seconds }: HoldDto): Promise<Ticket> {
    return this.act(path, { name: 'renew', holdMs: seconds * 1000 });
  }

  private async act({ queue, id }: TicketPath, action: AdminAction): Promise<Ticket> {
    return this.presenter.forAdmin(await this.store.admin.act(queue, id, action));
  }
}
