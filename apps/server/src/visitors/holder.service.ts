import { Injectable } from '@nestjs/common';
import { TokenSigner } from '#pass';
import { Refusal } from '#protocol';
import { type Holder, QueueStore, type StoredTicket } from '#queue';
import { RecentMap } from '../flow/recent-map.ts';

/** What the holder of a token can do with its ticket. */
@Injectable()
export class HolderService {
  /** A holder sends the same token at every poll, and its MAC need be checked only once. */
  private readonly genuine = new RecentMap<{ queue: string; holder: Holder }>(50_000);

  constructor(
    private readonly store: QueueStore,
    private readonly tokens: TokenSigner,
  ) {}

  read(queue: string, token: string): Promise<StoredTicket> {
    return this.store.visitors.read(queue, this.holderOf(queue, token));
  }

  /** Counts as presence, but neither claims an admission nor returns an away ticket. */
  peek(queue: string, token: string): Promise<StoredTicket> {
    return this.store.visitors.peek(queue, this.holderOf(queue, token));
  }

  async renew(queue: string, token: string): Promise<StoredTicket> {
    const stored = await this.store.visitors.renew(queue, this.holderOf(queue, token));
    if (stored.refused)
      throw new Refusal(
        'not_admitted',
        `There is no visit to renew: the ticket's state is "${stored.state}".`,
      );
    return stored;
  }

  leave(queue: string, token: string): Promise<StoredTicket> {
    return this.store.visitors.leave(queue, this.holderOf(queue, token));
  }

  private holderOf(queue: string, token: string): Holder {
    const known = this.genuine.get(token);
    if (known?.queue === queue) return known.holder;
    const holder = this.tokens.verify(queue, token);
    if (!holder) throw new Refusal('unauthorized', `The token was not issued for queue "${queue}".`);
    return this.genuine.set(token, { queue, holder }).holder;
  }
}
