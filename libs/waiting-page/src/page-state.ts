import type { QueueSummary, Ticket } from '#protocol';
import type { Language } from './texts.ts';

export const STATE_ELEMENT_ID = 'state';

/** Why a page has no ticket to show. `open` is a bypass with nowhere to return to. */
export type Obstacle =
  'closed' | 'full' | 'invite' | 'busy' | 'unavailable' | 'cookies' | 'unknown' | 'bad-link' | 'open';

/** All that a page is drawn from. The server embeds it, and the browser carries on from it. */
export interface PageState {
  language: Language;
  /** The queue's name, escaped for an address. */
  name: string;
  /** The page's query string, less the ticket's id. */
  query: string;
  queue: Pick<QueueSummary, 'title' | 'message' | 'status' | 'opensInSeconds'> | null;
  logoUrl?: string | undefined;
  /** Whether an admitted visitor goes on to a site, rather than to a desk. */
  returns: boolean;
  /** Seconds until it is worth asking again, if the screen can change by itself. */
  refreshSeconds?: number | undefined;
  /** Shows that a post comes from this visitor's own page. */
  proof?: string | undefined;

  ticket?: Ticket;
  token?: string;
  ticketAgeMs?: number;
  /** The furthest back that the ticket has been, from which progress is measured. */
  startRank?: number;

  obstacle?: Obstacle;
  /** For the operator: what is wrong with a bad link. */
  detail?: string | undefined;
  /** The site's page that gives invites, with the way back here. */
  inviteUrl?: string | undefined;

  /** Known only in the browser. */
  fragment?: string;
  connection?: string;
  invite?: 'checking' | 'refused' | undefined;
}
