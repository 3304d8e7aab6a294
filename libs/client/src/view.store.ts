import type { QueueSummary, Ticket } from '#protocol';
import type { FairlineError } from './client.error.ts';

/**
 * How fresh a {@link View} is: `live` is pushed, `polling` is read every few seconds, `reconnecting` may be
 * stale, and `idle` has no ticket to follow.
 *
 * @example
 * client.watch(({ connection }) => (banner.hidden = connection !== 'reconnecting'));
 */
export type Connection = 'idle' | 'connecting' | 'live' | 'polling' | 'reconnecting';

/**
 * All that the client knows. Each change makes a new object.
 *
 * @example
 * client.watch((view: View) => console.log(view.queue?.title, view.ticket?.rank));
 */
export interface View {
  readonly ticket: Ticket | null;
  readonly queue: QueueSummary | null;
  readonly connection: Connection;
  /** The latest failure, until the next success. */
  readonly error: FairlineError | null;
}

export function isSameVisit(shown: Ticket | null, ticket: Ticket): shown is Ticket {
  return ticket.state === 'admitted' && shown?.id === ticket.id && shown.admittedAt === ticket.admittedAt;
}

export class ViewStore {
  current: View = { ticket: null, queue: null, connection: 'idle', error: null };
  readonly listeners = new Set<(view: View) => void>();

  update(change: Partial<View>): void {
    const shown = this.current.ticket;
    let { ticket = shown } = change;
    // Pushes and peeks carry no pass, and must not wipe the one that a reply brought.
    if (ticket && isSameVisit(shown, ticket) && shown.pass) ticket = { pass: shown.pass, ...ticket };
    const view = (this.current = { ...this.current, ...change, ticket });
    for (const listener of this.listeners) this.tell(listener, view);
  }

  /** Takes a reply that a push may have overtaken, if it is about the visit on show: only replies carry a pass. */
  updateVisit(ticket: Ticket): void {
    if (isSameVisit(this.current.ticket, ticket)) this.update({ ticket, error: null });
  }

  /** In a microtask of its own, so that a listener which throws or calls back cannot derail the client. */
  tell(listener: (view: View) => void, view: View): void {
    queueMicrotask(() => {
      if (this.listeners.has(listener)) listener(view);
    });
  }
}
