import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

const MAX_IN_ALL = 4096;
const MAX_PER_CONNECTION = 32;
/** What tells llhttp that the rest of the input is not HTTP, as after an upgrade. */
const STOP_PARSING = 2;

type HttpSocket = Socket & { parser?: { onIncoming: () => number } | null };

/** Bounds the requests that wait behind another on their connection, of which Node would parse any number. */
export class Pipelining {
  private readonly bySocket = new WeakMap<Socket, { waiting: number }>();
  private total = 0;

  /**
   * Past a bound it closes the connection, since no refusal could overtake the replies that are due first. While
   * the process is shedding it always does: it would otherwise work through a backlog long after the flood.
   */
  admits(response: ServerResponse, shedding: boolean): boolean {
    const socket: HttpSocket = response.req.socket;
    const own = this.bySocket.get(socket) ?? this.follow(socket);
    if (shedding || own.waiting >= MAX_PER_CONNECTION || this.total >= MAX_IN_ALL) {
      // Otherwise the rest of what was read, hundreds of requests, would still be parsed.
      if (socket.parser) socket.parser.onIncoming = () => STOP_PARSING;
      socket.destroy();
      return false;
    }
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
