import { Module } from '@nestjs/common';
import { AccessController } from './access.controller.ts';
import { ActivityController } from './activity.controller.ts';
import { BoardController } from './board.controller.ts';

@Module({ controllers: [AccessController, ActivityController, BoardController] })
export class ConsoleModule {}
