import { Injectable } from '@nestjs/common';
import { hasEnded, type JoinedTicket, Refusal } from '#protocol';
import { type QueueConfig, QueueStore, type StoredTicket } from '#queue';
import { SiteAddresses } from '../../gate/site-addresses.ts';
import { TicketPresenter } from '../../tickets/ticket.presenter.ts';
import { HolderService } from '../../visitors/holder.service.ts';
import { JoinService } from '../../visitors/join.service.ts';
import type { Arrival } from './arrival.ts';

const MAX_USER_ID_LENGTH = 256;

/** Lower is sooner. Before an opening nobody is ahead of anybody. */
function standing({ state, rank }: StoredTicket): number {
  return state === 'admitted' ? -Infinity : state === 'away' ? 0 : (rank ?? Infinity);
}

/** Decides which ticket is a browser's. */
@Injectable()
export class PlacesService {
  constructor(
    private readonly store: QueueStore,
    private readonly joins: JoinService,
    private readonly holders: HolderService,
    private readonly presenter: TicketPresenter,
    private readonly addresses: SiteAddresses,
  ) {}

  /** The ticket that the browser holds, or else a new one. */
  async take(arrival: Arrival, config: QueueConfig): Promise<StoredTicket> {
    const userId = this.signedInUser(arrival, config);
    const held = await this.held(arrival, 'read');
    const isAnothers = userId !== undefined && (held?.userId ?? userId) !== userId;
    if (held && !isAnothers) {
      if (!hasEnded(held.state) || this.presenter.forHolder(held).id === arrival.shownTicketId) return held;
    }
    if (userId === undefined) return this.join(arrival, undefined);
    const invite = { issuedAtMs: Date.now(), incarnation: config.incarnation };
    return this.store.visitors.join(arrival.queue, { userId, invite });
  }

  /**
   * The invited place replaces an anonymous one, unless that would put the visitor further back. One who came with
   * the invite has an anonymous place only because a server cannot see a fragment, so just an admission is kept.
   */
  async redeem(arrival: Arrival, invite: string, cameWithIt: boolean): Promise<void> {
    const invited = await this.join(arrival, invite);
    const held = await this.held(arrival, 'peek');
    if (held && held.userId === undefined && !hasEnded(held.state)) {
      const isAhead = standing(held) + 1 < standing(invited);
      if (isAhead && (!cameWithIt || held.state === 'admitted')) {
        // A place that the user holds on another device stays theirs.
        if (invited.isNew) await this.holders.leave(arrival.queue, this.present(invited).token);
        return;
      }
      await this.leave(arrival);
    }
    this.keep(arrival, invited);
  }

  async leave({ queue, cookies: { token } }: Arrival): Promise<void> {
    if (token) await this.holders.leave(queue, token);
  }

  /** Puts the ticket in the browser's cookie. */
  keep({ cookies }: Arrival, stored: StoredTicket): JoinedTicket {
    const ticket = this.present(stored);
    cookies.keepPlace(ticket.token, ticket.rank);
    return ticket;
  }

  private present(stored: StoredTicket): JoinedTicket {
    return this.presenter.withToken(this.presenter.forHolder(stored), stored);
  }

  private join({ queue, request, cookies }: Arrival, invite: string | undefined): Promise<StoredTicket> {
    return this.joins.join({ queue, address: request.ip, idempotencyKey: cookies.key, invite });
  }

  /** Undefined if there is no token, or it maps to nobody. */
  private async held(
    { queue, cookies: { token } }: Arrival,
    way: 'read' | 'peek',
  ): Promise<StoredTicket | undefined> {
    try {
      return token ? await this.holders[way](queue, token) : undefined;
    } catch (error) {
      if (error instanceof Refusal && (error.code === 'unauthorized' || error.code === 'ticket_not_found'))
        return undefined;
      throw error;
    }
  }

  private signedInUser(
    { request }: Arrival,
    { settings: { userIdHeader } }: QueueConfig,
  ): string | undefined {
    const header = userIdHeader && request.headers[userIdHeader.toLowerCase()];
    if (!header || !this.addresses.isTrustedProxy(request.raw.socket)) return undefined;
    // Node reads headers as Latin-1.
    const userId = Buffer.from(String(header), 'latin1').toString();
    if ([...userId].length <= MAX_USER_ID_LENGTH) return userId;
    throw new Refusal('invalid_request', `${userIdHeader} must have 1 to ${MAX_USER_ID_LENGTH} characters.`);
  }
}
