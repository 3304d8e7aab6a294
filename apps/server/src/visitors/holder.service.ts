import { Injectable } from '@nestjs/common';
import { TokenSigner } from '#pass';
import { Refusal } from '#protocol';
import { type Holder, QueueStore, type StoredTicket } from '#queue';

/** What the holder of a token can do with its ticket. */
@Injectable()
export class HolderService {
  constructor(
    private readonly store: QueueStore,
    private readonly tokens: TokenSigner,
  ) {}

  read(queue: string, token: string): Promise<StoredTicket> {
    return this.store.visitors.read(queue, this.holderOf(queue, token));
  }

  leave(queue: string, token: string): Promise<StoredTicket> {
    return this.store.visitors.leave(queue, this.holderOf(queue, token));
  }

  private holderOf(queue: string, token: string): Holder {
    const holder = this.tokens.verify(queue, token);
    if (!holder) throw new Refusal('unauthorized', `The token was not issued for queue "${queue}".`);
    return holder;
  }
}
