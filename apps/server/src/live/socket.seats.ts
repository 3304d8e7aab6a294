import { Refusal } from '#protocol';
import type { StoredTicket } from '#queue';
import { Allowance } from '../overload/allowance.ts';
import type { WatcherSocket } from './socket.audience.ts';

const MAX_PER_TICKET = 32;

/** Bounds the sockets of a process, and of each ticket, so that one holder cannot take them all. */
export class SocketSeats {
  private readonly all: Allowance;
  private readonly byTicket = new Map<string, number>();

  constructor(limit: number) {
    this.all = new Allowance(limit);
  }

  /** Throws the refusal if there is no seat. */
  take(socket: WatcherSocket, { config, key }: StoredTicket): void {
    const { conn } = socket;
    if (conn.readyState !== 'open') return;
    const ticket = `${config.incarnation} ${key}`;
    if ((this.byTicket.get(ticket) ?? 0) >= MAX_PER_TICKET)
      throw new Refusal(
        'unavailable',
        `This ticket already has ${MAX_PER_TICKET} sockets. Close one, or poll.`,
      );
    const giveBack = this.all.take();
    this.count(ticket, 1);
    let left = false;
    // A socket whose connection closes before it is let in never disconnects.
    const leave = (): void => {
      socket.off('disconnect', leave);
      conn.off('close', leave);
      if (left) return;
      left = true;
      giveBack();
      this.count(ticket, -1);
    };
    socket.on('disconnect', leave);
    conn.setMaxListeners(0).on('close', leave);
  }

  private count(ticket: string, change: number): void {
    const count = (this.byTicket.get(ticket) ?? 0) + change;
    if (count > 0) this.byTicket.set(ticket, count);
    else this.byTicket.delete(ticket);
  }
}
