import type { Ticket } from '#protocol';
import { FairlineError } from './client.error.ts';
import { PlaceHolder } from './place.holder.ts';
import type { PlaceStorage } from './place.store.ts';
import type { QueueAddress } from './queue-address.ts';
import type { View } from './view.store.ts';

/**
 * @example
 * const options: ClientOptions = { url: 'https://shop.example/_fairline', queue: 'sale' };
 */
export interface ClientOptions extends QueueAddress {
  /** By default localStorage in a browser, and this client's own memory elsewhere. */
  storage?: PlaceStorage;
}

/**
 * @example
 * await client.join({ signal: AbortSignal.timeout(30_000) });
 */
export interface CallOptions {
  /** Ends the retries. Without it a call outlasts any outage. */
  signal?: AbortSignal;
}

/**
 * @example
 * await client.join({ invite: new URLSearchParams(location.hash.slice(1)).get('invite') });
 */
export interface JoinOptions extends CallOptions {
  /** The site's signed word on who this visitor is, and in which lane. */
  invite?: string | null;
}

/**
 * One visitor's place in one queue.
 *
 * @example
 * const stop = client.watch(({ ticket }) => console.log(ticket?.state, ticket?.rank));
 * await client.join();
 * await client.leave();
 * stop();
 */
export interface FairlineClient {
  /** Takes a place, or returns the one already held. After a ticket has ended it takes a new one. */
  join(options?: JoinOptions): Promise<Ticket>;
  /** Calls `listener` with the present view and after each change, until the returned function is called. */
  watch(listener: (view: View) => void): () => void;
  /** Extends the visit, and resolves to the ticket with a fresh pass. */
  renew(options?: CallOptions): Promise<Ticket>;
  /** A fresh pass, without extending the visit. Rejects with `not_admitted` if there is no visit. */
  pass(options?: CallOptions): Promise<string>;
  /** Gives up the place or ends the visit. Null if there was no ticket. */
  leave(options?: CallOptions): Promise<Ticket | null>;
}

/**
 * Makes a client. Nothing is sent or stored until one of its methods is called.
 *
 * @example
 * const client = createClient({ url: 'http://127.0.0.1:3000', queue: 'demo' });
 * const { rank } = await client.join();
 */
export function createClient({ storage, ...address }: ClientOptions): FairlineClient {
  const holder = new PlaceHolder(address, storage);
  return {
    join: (options) => holder.join(options?.invite?.trim() ?? '', options?.signal),
    renew: (options) => holder.visit('renew', options?.signal),
    pass: async (options) => {
      const { pass, state } = await holder.visit('read', options?.signal);
      if (!pass) throw new FairlineError('not_admitted', `The ticket is ${state}, so it has no pass.`);
      return pass;
    },
    watch: (listener) => holder.watch(listener),
    leave: (options) => holder.leave(options?.signal),
  };
}
