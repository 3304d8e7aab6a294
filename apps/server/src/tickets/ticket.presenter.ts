import { Injectable } from '@nestjs/common';
import { TokenSigner } from '#pass';
import type { JoinedTicket, Ticket } from '#protocol';
import { joinedAtMs, type StoredTicket, ticketId } from '#queue';
import { isoTime } from './iso-time.ts';
import { pollAfterSeconds } from './poll-interval.ts';

/** Turns stored tickets into what each audience may see. */
@Injectable()
export class TicketPresenter {
  constructor(private readonly tokens: TokenSigner) {}

  forHolder(stored: StoredTicket): Ticket {
    const { config, stamp, state, rank, note } = stored;
    const ticket: Ticket = {
      id: ticketId(stamp, config.shard),
      queue: config.name,
      state,
      rank,
      joinedAt: isoTime(joinedAtMs(stamp)),
      pollAfterSeconds: pollAfterSeconds(rank),
      number: stored.number,
      sequence: stored.sequence,
      alias: stored.alias,
      etaSeconds: null,
    };
    if (state === 'admitted') {
      ticket.admittedAt = isoTime(stored.sinceMs);
      ticket.expiresAt = stored.dueMs === null ? null : isoTime(stored.dueMs);
      ticket.desk = note;
    }
    if (state === 'removed') ticket.reason = note;
    return ticket;
  }

  forAdmin(stored: StoredTicket): Ticket {
    const ticket = this.forHolder(stored);
    ticket.userId = stored.userId;
    return ticket;
  }

  withToken(ticket: Ticket, { config, key, nonce }: StoredTicket): JoinedTicket {
    const joined = ticket as JoinedTicket;
    joined.token = this.tokens.sign(config.name, { incarnation: config.incarnation, key, nonce });
    return joined;
  }
}
