import { IoAdapter } from '@nestjs/platform-socket.io';
import type { Server } from 'socket.io';

export class SocketAdapter extends IoAdapter {
  /** Nest would set up message handling for each socket, but this server only pushes. */
  override bindClientConnect(): void {}

  /** Closes the transports, so that clients reconnect elsewhere, and leaves the HTTP server to Fastify. */
  override close(server: Server): Promise<void> {
    server.engine.close();
    return Promise.resolve();
  }
}
