import { Inject } from '@nestjs/common';
import { type OnGatewayInit, WebSocketGateway } from '@nestjs/websockets';
import type { Server } from 'socket.io';
import { Refusal, type ServerEvents, type SocketAuth } from '#protocol';
import type { StoredTicket } from '#queue';
import { SERVER_CONFIG, type ServerConfig } from '../config/server-config.ts';
import { asRefusal, problemOf } from '../http/problem.ts';
import { LoadGauge, OVERLOADED, STOPPING } from '../overload/load-gauge.ts';
import { HolderService } from '../visitors/holder.service.ts';
import { RoomsService } from './rooms.service.ts';
import { SocketAudience, type WatcherSocket } from './socket.audience.ts';
import { SocketSeats } from './socket.seats.ts';

/** A client sends nothing but its `auth`, so anything large is a mistake. */
@WebSocketGateway({
  transports: ['websocket'],
  serveClient: false,
  maxHttpBufferSize: 4096,
  connectTimeout: 10_000,
})
export class LiveGateway implements OnGatewayInit {
  private readonly firstReadings = new WeakMap<WatcherSocket, StoredTicket>();
  private readonly seats: SocketSeats;
  private sockets: ReadonlyMap<string, unknown> = new Map();

  constructor(
    private readonly holders: HolderService,
    private readonly rooms: RoomsService,
    @Inject(SERVER_CONFIG) private readonly config: ServerConfig,
    private readonly gauge: LoadGauge,
  ) {
    this.seats = new SocketSeats(config.limits.sockets);
  }

  get socketCount(): number {
    return this.sockets.size;
  }

  afterInit(server: Server<Record<string, never>, ServerEvents>): void {
    this.sockets = server.sockets.sockets;
    server.use((socket, next) => {
      this.authorize(socket).then(
        () => next(),
        (error: unknown) => {
          const data = problemOf(asRefusal(error, this.config.logger));
          next(Object.assign(new Error(data.detail), { data }));
        },
      );
    });
    server.on('connection', (socket) => {
      const stored = this.firstReadings.get(socket) as StoredTicket;
      this.firstReadings.delete(socket);
      // Nothing is broadcast and the handshake is not read again, so neither need take up memory.
      server.sockets.adapter.delAll(socket.id);
      Object.assign(socket, { handshake: null });
      socket.on('disconnect', this.rooms.watch(new SocketAudience(socket), stored));
    });
  }

  private async authorize(socket: WatcherSocket): Promise<void> {
    const { queue, token } = socket.handshake.auth as Record<keyof SocketAuth, unknown>;
    if (typeof queue !== 'string') throw new Refusal('invalid_request', 'auth.queue must name the queue.');
    if (typeof token !== 'string')
      throw new Refusal('unauthorized', "auth.token must be the ticket's token.");
    if (this.gauge.stopping) throw STOPPING;
    if (this.gauge.holders.sheds) throw OVERLOADED;
    const stored = await this.holders.peek(queue, token);
    this.seats.take(socket, stored);
    this.firstReadings.set(socket, stored);
  }
}
