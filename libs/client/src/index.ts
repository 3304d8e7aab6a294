export { FairlineError, type FairlineErrorCode } from './client.error.ts';
export {
  createClient,
  type CallOptions,
  type ClientOptions,
  type FairlineClient,
  type JoinOptions,
} from './client.ts';
export type { PlaceStorage } from './place.store.ts';
export type { Connection, View } from './view.store.ts';
export { watchTicket, type WatchOptions } from './watch-ticket.ts';
export type { QueueSummary, Ticket, TicketState } from '#protocol';
