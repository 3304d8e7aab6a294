import { Controller, Get, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Board, type BoardEntry, Refusal } from '#protocol';
import { QueueStore, type StoredTicket } from '#queue';
import { RecentCopies } from '../flow/recent-copies.ts';
import { Documented } from '../openapi/documented.decorator.ts';
import { ForVisitors } from '../visitors/visitors.controller.ts';
import { BOARD } from './console.schemas.ts';

const SHOWN = 12;

function entryOf({ number, alias, state, note, sinceMs }: StoredTicket): BoardEntry {
  return {
    number,
    alias,
    ...(state === 'admitted' && { desk: note, calledAt: new Date(sinceMs).toISOString() }),
  };
}

@ApiTags('Visitors')
@Controller('v1/queues/:queue')
export class BoardController {
  private readonly boards: RecentCopies<Board | undefined>;

  constructor(store: QueueStore) {
    this.boards = new RecentCopies(async (queue) => {
      const { config, waiting, called, next } = await store.finder.board(queue, SHOWN);
      const { publicBoard, title, message, color } = config.settings;
      return publicBoard
        ? { title, message, color, waiting, called: called.map(entryOf), next: next.map(entryOf) }
        : undefined;
    });
  }

  @Get('board')
  @ForVisitors()
  @Documented('Read who is being served and who is next, at most a second old', BOARD)
  async board(@Param('queue') queue: string): Promise<Board> {
    const board = await this.boards.get(queue);
    if (!board) throw new Refusal('not_found', 'This queue has no public board: publicBoard is off.');
    return board;
  }
}
