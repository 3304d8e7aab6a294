import { io, type Socket } from 'socket.io-client';
import type { Problem, QueueSummary, RankUpdate, ServerEvents, Ticket, TicketState } from '#protocol';

/** A socket that records what the server pushes. It never reconnects, so a dropped one shows. */
export class Watcher {
  readonly tickets: Ticket[] = [];
  readonly ranks: RankUpdate[] = [];
  readonly queues: QueueSummary[] = [];
  readonly socket: Socket<ServerEvents>;
  /** What a page would show now, from `ticket` and `rank` events in their order of arrival. */
  shown: { state: TicketState | undefined; rank: number | null } = { state: undefined, rank: null };

  constructor(url: string, auth: object, transport: 'websocket' | 'polling' = 'websocket') {
    this.socket = io(url, { auth, transports: [transport], reconnection: false, forceNew: true });
    this.socket.on('ticket', (ticket) => {
      this.tickets.push(ticket);
      this.shown = { state: ticket.state, rank: ticket.rank };
    });
    this.socket.on('rank', (update) => {
      this.ranks.push(update);
      this.shown = { ...this.shown, rank: update.rank };
    });
    this.socket.on('queue', (queue) => this.queues.push(queue));
  }

  /** Resolves at the next `ticket` event. A refusal rejects with the fields of its problem. */
  ready(): Promise<this> {
    return new Promise((resolve, reject) => {
      this.socket.once('ticket', () => {
        resolve(this);
      });
      this.socket.once('connect_error', (error: Error & { data?: Problem }) => {
        this.close();
        reject(Object.assign(error, error.data));
      });
      this.socket.once('disconnect', (reason) => {
        reject(new Error(`The socket closed before its first ticket: ${reason}`));
      });
    });
  }

  close(): void {
    this.socket.close();
  }
}

/** Watches a ticket through a replica, once its first `ticket` event has come. */
export function watch(
  replica: { url: string },
  { queue, token }: { queue: string; token: string },
): Promise<Watcher> {
  return new Watcher(replica.url, { queue, token }).ready();
}
