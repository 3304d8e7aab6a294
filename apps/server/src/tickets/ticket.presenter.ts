import { Injectable } from '@nestjs/common';
import { PassSigner, TokenSigner } from '#pass';
import type { JoinedTicket, Ticket } from '#protocol';
import { joinedAtMs, type StoredTicket, ticketId } from '#queue';
import { EstimatesService } from '../admission/estimates.service.ts';
import { bearerOf } from './bearer.ts';
import { isoTime } from './iso-time.ts';
import { pollAfterSeconds } from './poll-interval.ts';

/** Turns stored tickets into what each audience may see. */
@Injectable()
export class TicketPresenter {
  constructor(
    private readonly tokens: TokenSigner,
    private readonly passes: PassSigner,
    private readonly estimates: EstimatesService,
  ) {}

  forHolder(stored: StoredTicket): Ticket {
    const { config, stamp, state, rank, note, lane } = stored;
    const ticket: Ticket = {
      id: ticketId(stamp, config.shard),
      queue: config.name,
      state,
      rank,
      joinedAt: isoTime(joinedAtMs(stamp)),
      pollAfterSeconds: pollAfterSeconds(config.settings, rank),
      number: stored.number,
      sequence: stored.sequence,
      alias: stored.alias,
      lane,
      etaSeconds: rank === null ? null : this.estimates.etaSeconds(config, lane, rank),
    };
    if (stored.draw !== undefined) ticket.draw = stored.draw;
    if (state === 'admitted') {
      ticket.admittedAt = isoTime(stored.sinceMs);
      ticket.expiresAt = stored.dueMs === null ? null : isoTime(stored.dueMs);
      ticket.desk = note;
    }
    if (state === 'removed') ticket.reason = note;
    return ticket;
  }

  /** For a REST reply to a holder who has shown. An admitted ticket comes with a fresh pass. */
  withPass(stored: StoredTicket): Ticket {
    const { config, readAtMs, dueMs } = stored;
    const ticket = this.forHolder(stored);
    if (stored.state !== 'admitted') return ticket;
    ticket.pass = this.passes.signPass({
      queue: config.name,
      ...bearerOf(stored),
      issuedAtMs: readAtMs,
      expiresAtMs: Math.min(dueMs ?? Infinity, readAtMs + config.settings.passSeconds * 1000),
    });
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
