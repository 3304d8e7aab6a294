import { aliasName, readAlias } from '../numbers/alias.ts';
import { localDays } from '../numbers/calendar.ts';
import { readNumber } from '../numbers/number-format.ts';
import type { Moment, ScriptRunner } from '../scripts/script-runner.ts';
import { saltedHash, visitorOf } from './entrant.ts';
import { EPOCH_MS } from './ticket-id.ts';
import { type StoredTicket, ticketsIn } from './ticket-record.ts';

export interface BoardTickets extends Moment {
  waiting: number;
  called: StoredTicket[];
  next: StoredTicket[];
}

function distinct(tickets: StoredTicket[]): StoredTicket[] {
  return [...new Map(tickets.map((ticket) => [ticket.key, ticket])).values()];
}

/** Finds tickets by what people can say of them. No search grows with the size of the queue. */
export class TicketFinder {
  private readonly runner: ScriptRunner;

  constructor(runner: ScriptRunner) {
    this.runner = runner;
  }

  /** The user's latest ticket. */
  async byUserId(queue: string, userId: string): Promise<StoredTicket[]> {
    return ticketsIn(
      await this.runner.run('find', queue, (config) => ({
        visitor: visitorOf('u', saltedHash(config, 'u', userId)),
      })),
    );
  }

  /** The latest ticket of the alias's visitor. */
  async byAlias(queue: string, text: string): Promise<StoredTicket[]> {
    const stored = readAlias(text);
    const found = await this.runner.run('find', queue, () => ({
      alias: stored && parseInt(stored, 16).toString(16),
    }));
    return ticketsIn(found).filter(({ alias }) => stored && alias === aliasName(stored));
  }

  /** A number with no date in it can match a ticket of each of the last 31 days; the newest comes first. */
  async byNumber(queue: string, text: string): Promise<StoredTicket[]> {
    const found = await this.runner.run('find', queue, (config) => ({
      numbers: readNumber(text, config.numberFormats).meanings,
    }));
    const { fits } = readNumber(text, found.config.numberFormats);
    return distinct(ticketsIn(found)).filter(({ number }) => fits(number));
  }

  /** Those called today who are still admitted, the latest first, and the first in line. */
  async board(queue: string, count: number): Promise<BoardTickets> {
    const result = await this.runner.run('board', queue, () => ({ count }));
    const tickets = distinct(ticketsIn(result));
    const dayAt = localDays(result.config.settings.timeZone);
    const calledToday = ({ state, sinceMs }: StoredTicket): boolean =>
      state === 'admitted' && dayAt(sinceMs - EPOCH_MS) >= dayAt(result.now);
    const next = tickets.filter(({ rank }) => rank !== null && rank <= count);
    return {
      ...result,
      called: tickets.filter(calledToday).slice(0, count),
      next: next.sort((a, b) => Number(a.rank) - Number(b.rank)),
    };
  }
}
