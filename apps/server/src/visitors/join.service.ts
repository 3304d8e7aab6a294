import { Injectable } from '@nestjs/common';
import { Refusal } from '#protocol';
import { QueueStore, type StoredTicket } from '#queue';
import { InvitesService } from '../admission/invites.service.ts';
import { addressGroup } from './address-group.ts';
import { MinuteCounter } from './minute-counter.ts';

export interface JoinRequest {
  queue: string;
  address: string;
  idempotencyKey: string | undefined;
  invite: string | null | undefined;
}

/** Joins visitors, within each address's allowance of new tickets. */
@Injectable()
export class JoinService {
  private readonly joins = new MinuteCounter();

  constructor(
    private readonly store: QueueStore,
    private readonly invites: InvitesService,
  ) {}

  /** A place in the allowance is taken before Redis answers, and given back unless a new ticket was made. */
  async join({ queue, address, idempotencyKey, invite }: JoinRequest): Promise<StoredTicket> {
    const config = this.store.cachedConfig(queue) ?? (await this.store.loadConfig(queue));
    if (invite) return this.store.visitors.join(queue, await this.invites.redeem(config, invite.trim()));
    const window = this.joins.windowOf(`${config.incarnation} ${addressGroup(address)}`, performance.now());
    const joinsThisMinute = ++window.count;
    try {
      const ticket = await this.store.visitors.join(queue, { idempotencyKey, joinsThisMinute });
      if (!ticket.isNew) window.count--;
      return ticket;
    } catch (error) {
      window.count--;
      if (!(error instanceof Refusal) || error.code !== 'rate_limited') throw error;
      const seconds = Math.max(1, Math.ceil((window.endsAtMs - performance.now()) / 1000));
      throw new Refusal('rate_limited', error.message, seconds);
    }
  }
}
