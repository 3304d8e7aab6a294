import { Module } from '@nestjs/common';
import { VisitorsModule } from '../visitors/visitors.module.ts';
import { LineController } from './line.controller.ts';
import { QueuesController } from './queues.controller.ts';
import { QueuesService } from './queues.service.ts';
import { TicketController } from './ticket.controller.ts';

@Module({
  imports: [VisitorsModule],
  controllers: [QueuesController, LineController, TicketController],
  providers: [QueuesService],
})
export class AdminModule {}
