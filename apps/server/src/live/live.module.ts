import { Module } from '@nestjs/common';
import { VisitorsModule } from '../visitors/visitors.module.ts';
import { LiveGateway } from './live.gateway.ts';
import { RoomsService } from './rooms.service.ts';

@Module({ imports: [VisitorsModule], providers: [LiveGateway, RoomsService], exports: [LiveGateway] })
export class LiveModule {}
