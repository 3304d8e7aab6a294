import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

const MAX_PIPELINED = 4096;

type HttpSocket = Socket & { parser?: { onIncoming: () => number } | null };

/** Bounds the requests that wait behind another on their connection, of which Node would parse any number. */
export class Pipelining {
  private readonly bySocket = new WeakMap<Socket, { waiting: number }>();
  private total = 0;

  /** Past the bound it closes the connection, since no reply could overtake those that are due first. */
  admits(response: ServerResponse): boolean {
    const socket: HttpSocket = response.req.socket;
    if (this.total >= MAX_PIPELINED) {
      // Otherwise the rest of what was read, hundreds of requests, would stay in memory until the turn ends.
      if (socket.parser) socket.parser.onIncoming = () => 0;
      socket.destroy();
      return false;
    }
    const own = this.bySocket.get(socket) ?? this.follow(socket);
    own.waiting++;
    this.total++;
    response.once('socket', () => {
      if (own.waiting === 0) return;
      own.waiting--;
      this.total--;
    });
    return true;
  }

  private follow(socket: Socket): { waiting: number } {
    const own = { waiting: 0 };
    this.bySocket.set(socket, own);
    socket.once('close', () => {
      this.total -= own.waiting;
      own.waiting = 0;
    });
    return own;
  }
}
