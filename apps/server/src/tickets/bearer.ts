import type { Bearer } from '#pass';
import { type Holder, keyOfId, shardOfId, type StoredTicket, ticketId } from '#queue';

export function bearerOf({ config, stamp, userId, nonce }: StoredTicket): Bearer {
  return { ticketId: ticketId(stamp, config.shard), userId, binding: `${config.incarnation}.${nonce}` };
}

/** A bearer that Fairline signed opens its ticket as the token would. */
export function holderOf({ ticketId: id, binding }: Bearer): Holder {
  const [incarnation = '', nonce = ''] = binding.split('.');
  return { incarnation, nonce, key: keyOfId(id, shardOfId(id)) as string };
}
