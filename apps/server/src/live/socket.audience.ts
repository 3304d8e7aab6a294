import type { Socket } from 'socket.io';
import type { QueueSummary, RankUpdate, ServerEvents, Ticket } from '#protocol';
import type { Audience } from './watcher.ts';

export type WatcherSocket = Socket<Record<string, never>, ServerEvents>;

export class SocketAudience implements Audience {
  constructor(private readonly socket: WatcherSocket) {}

  ticket(ticket: Ticket): void {
    this.socket.emit('ticket', ticket);
  }

  rank(update: RankUpdate): void {
    this.socket.emit('rank', update);
  }

  queue(summary: QueueSummary): void {
    this.socket.emit('queue', summary);
  }

  isBehind(): boolean {
    return !this.socket.conn.transport.writable;
  }

  /** After `disconnect()` a socket.io client stays away; after a closed transport it comes back. */
  drop(): void {
    this.socket.conn.close();
  }
}
