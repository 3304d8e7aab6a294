export const END_STATES = ['left', 'finished', 'expired', 'removed'] as const;
export const TICKET_STATES = ['waiting', 'admitted', 'away', ...END_STATES] as const;

export type TicketState = (typeof TICKET_STATES)[number];

export function hasEnded(state: TicketState): boolean {
  return (END_STATES as readonly TicketState[]).includes(state);
}

export interface Ticket {
  /** A 64-bit number in decimal. It is public and opens nothing. */
  id: string;
  queue: string;
  state: TicketState;
  /** One more than the number of waiting tickets ahead; null unless waiting. */
  rank: number | null;
  joinedAt: string;
  pollAfterSeconds: number;
  /** The daily number as the queue formats it, and its bare sequence. */
  number: string;
  sequence: number;
  alias: string;
  lane: string;
  /** The public value of a lottery ticket. */
  draw?: string;
  /** Null when unknown. */
  etaSeconds: number | null;
  admittedAt?: string;
  /** Null when the visit lasts until it is finished. */
  expiresAt?: string | null;
  desk?: string;
  /** In a REST reply to the holder of an admitted ticket. */
  pass?: string;
  reason?: string;
  /** In admin replies only. */
  userId?: string;
}

export interface JoinedTicket extends Ticket {
  /** The holder's secret, good for the whole life of this one ticket. */
  token: string;
}

export interface TicketPage {
  tickets: Ticket[];
  nextCursor: string | null;
}
