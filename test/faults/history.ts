import type { Ticket } from '#protocol';

export type Action = 'join' | 'repeat' | 'bulk' | 'drain' | 'read' | 'leave' | 'watch';

/** One request and its reply. A `watch` is a pass that a watching client fetched by itself. */
export interface Exchange {
  action: Action;
  queue: string;
  /** The idempotency key, or else the id of the ticket that the request is about. */
  subject: string;
  sentMs: number;
  answeredMs: number;
  /** 0 when the connection broke. */
  status: number;
  tickets: Ticket[];
}

/** A queue once the load has stopped. */
export interface FinalQueue {
  name: string;
  capacity: number | null;
  joined: number;
  counts: Record<string, number>;
  /** Every ticket, with the waiting ones in the order of the line. */
  tickets: Ticket[];
  repaired: number;
}

export function succeeded({ status }: Exchange): boolean {
  return status >= 200 && status < 300;
}

export function isRefused({ status }: Exchange): boolean {
  return status === 503;
}

/** 502 is the balancer's word for a replica that died under a request. */
export function mayRetry({ status }: Exchange): boolean {
  return status === 0 || status === 502 || status === 503;
}

export function hasPass({ tickets }: Exchange): boolean {
  return tickets.some(({ pass }) => pass !== undefined);
}

export function issuesTickets({ action }: Exchange): boolean {
  return action === 'join' || action === 'repeat' || action === 'bulk';
}
