import { type QueueSummary, type Ticket, watchTicket } from '#client';
import { hasEnded } from '#protocol';
import type { PageState } from '#waiting-page';
import type { Display } from './display.ts';
import { askServer, pause, untilVisible } from './server-trip.ts';

/** The page is at <base>/q/<queue>, whatever path a proxy has given <base>. */
const BASE = '..';

export function followTicket(display: Display, first: Ticket, token: string): void {
  const { name, returns } = display.state;
  const onUnknown = (): void => void askServer();
  watchTicket(
    { url: BASE, queue: name, token, ticket: first, onUnknown },
    ({ ticket, queue, connection, error }) => {
      display.update({ connection, ...(ticket && { ticket }), ...(queue && { queue }) });
      if (error?.code === 'queue_not_found') onUnknown();
      // A pass means that the admission is claimed, and that Fairline is within reach.
      if (returns && (ticket?.pass || queue?.status === 'bypass')) void askServer();
    },
  );
}

/** With no ticket there is no socket. Asking first keeps the page from reloading into a browser's error screen. */
export async function followQueue(display: Display, seconds: number): Promise<void> {
  const { name, obstacle } = display.state;
  for (;;) {
    await pause(seconds);
    await untilVisible();
    try {
      const reply = await fetch(`${BASE}/v1/queues/${name}`);
      if (reply.status === 404 && obstacle !== 'unknown') break;
      if (!reply.ok) continue;
      const queue = (await reply.json()) as QueueSummary;
      if (obstacle !== 'closed' || queue.status !== 'closed') break;
      display.update({ queue });
    } catch {
      // Out of reach, for now.
    }
  }
  await askServer();
}

/** Tabs share the cookie, so one that shows a new ticket makes the others out of date. */
export function followOtherTabs({ name, ticket, proof }: PageState): void {
  if (!proof) return;
  const channel = new BroadcastChannel(`fairline:${name}`);
  channel.onmessage = ({ data }): void => {
    if (data !== ticket?.id) void askServer();
  };
  if (ticket && !hasEnded(ticket.state)) channel.postMessage(ticket.id);
}
