import { setTimeout as sleep } from 'node:timers/promises';
import type { INestApplication } from '@nestjs/common';
import { IoAdapter } from '@nestjs/platform-socket.io';
import type { Server, ServerOptions, Socket } from 'socket.io';
import type { Limits } from '../overload/limits.ts';

type Connection = Socket['conn'];

/** A client sends its `auth` once and then only answers pings, with a few bytes each. */
const INPUT_BYTES = 16 * 1024;
const INPUT_BYTES_A_SECOND = 16;
/** The WebSocket library would wait 30 s for a client to answer its goodbye. */
const GOODBYE_MS = 1000;
const SPREAD_STEP_MS = 50;
const MAX_SPREAD_MS = 4000;
const MIN_CLOSED_A_STEP = 25;

/** Much of what a client can send earns a reply, which would pile up if it never read. */
function bound(connection: Connection): void {
  const { socket } = connection.request;
  // The first request would otherwise be kept, with its headers, for as long as the socket.
  Object.assign(connection, { request: null });
  const [openedMs, handshakeBytes] = [performance.now(), socket.bytesRead];
  socket.on('data', () => {
    const allowed = INPUT_BYTES + ((performance.now() - openedMs) / 1000) * INPUT_BYTES_A_SECOND;
    if (socket.bytesRead - handshakeBytes > allowed) socket.destroy();
  });
  connection.on('close', () => setTimeout(() => socket.destroy(), GOODBYE_MS).unref());
}

export class SocketAdapter extends IoAdapter {
  private server: Server | undefined;

  constructor(
    app: INestApplication,
    private readonly limits: Limits,
  ) {
    super(app);
  }

  override createIOServer(port: number, options?: ServerOptions): Server {
    // A socket past the limit needs a connection on which to be told so, but must leave some for REST.
    const maxUpgraded = (this.limits.sockets + this.limits.connections) / 2;
    const allowRequest: ServerOptions['allowRequest'] = (_request, answer) =>
      server.engine.clientsCount < maxUpgraded ? answer(null, true) : answer('Too many sockets', false);
    const server = super.createIOServer(port, { ...options, allowRequest }) as Server;
    server.engine.on('connection', bound);
    return (this.server = server);
  }

  /** Nest would set up message handling for each socket, but this server only pushes. */
  override bindClientConnect(): void {}

  /** Closes the sockets a few at a time, so that other replicas are not met by all their clients at once. */
  async disperse(): Promise<void> {
    const sockets = [...(this.server?.sockets.sockets.values() ?? [])];
    const startedMs = performance.now();
    const perMs = Math.max(MIN_CLOSED_A_STEP / SPREAD_STEP_MS, sockets.length / MAX_SPREAD_MS);
    for (let closed = 0; closed < sockets.length;) {
      if (closed > 0) await sleep(SPREAD_STEP_MS);
      // By the clock, so that a busy process takes no longer.
      const due = Math.ceil((performance.now() - startedMs + SPREAD_STEP_MS) * perMs);
      for (const { conn } of sockets.slice(closed, due)) conn.close(true);
      closed = due;
    }
  }

  /** Closes the transports, so that clients reconnect elsewhere, and leaves the HTTP server to Fastify. */
  override close(server: Server): Promise<void> {
    server.engine.close();
    return Promise.resolve();
  }
}
