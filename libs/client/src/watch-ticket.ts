import type { Ticket } from '#protocol';
import { onPageWake } from './page-wake.ts';
import { locateQueue, type QueueAddress } from './queue-address.ts';
import { TicketWatcher } from './ticket.watcher.ts';
import { type View, ViewStore } from './view.store.ts';
import { VisitorApi } from './visitor.api.ts';

/**
 * @example
 * const options: WatchOptions = { url: '/_fairline', queue: 'sale', token };
 */
export interface WatchOptions extends QueueAddress {
  token: string;
  /** What is known of the ticket so far. */
  ticket?: Ticket;
  /** Called each time the token is found to map to nobody. */
  onUnknown?: () => void;
}

/**
 * Follows a ticket that a server joined for. It stores nothing and never joins. Returns a function that stops it.
 *
 * @example
 * const stop = watchTicket({ url, queue: 'sale', token }, ({ ticket }) => console.log(ticket?.rank));
 */
export function watchTicket(options: WatchOptions, listener: (view: View) => void): () => void {
  const { queue, token, ticket, onUnknown } = options;
  const { baseUrl, queueUrl } = locateQueue(options);
  const view = new ViewStore();
  view.listeners.add(listener);
  view.update({ ticket, connection: 'connecting' });
  const watcher = new TicketWatcher({
    baseUrl,
    auth: { queue, token },
    api: new VisitorApi(queueUrl),
    view,
    predecessor: undefined,
    rejoin: () => Promise.resolve(onUnknown?.()),
  });
  const life = new AbortController();
  onPageWake(() => watcher.refresh(), life.signal);
  return () => {
    life.abort();
    view.listeners.clear();
    watcher.stop();
  };
}
