import type { QueueSummary } from './queue.ts';
import type { Ticket } from './ticket.ts';

/** The `auth` of a socket.io connection. */
export interface SocketAuth {
  queue: string;
  token: string;
}

export interface RankUpdate {
  rank: number;
  etaSeconds: number | null;
}

/** What the server pushes. It listens to nothing. */
export interface ServerEvents {
  ticket: (ticket: Ticket) => void;
  rank: (update: RankUpdate) => void;
  queue: (queue: QueueSummary) => void;
}
