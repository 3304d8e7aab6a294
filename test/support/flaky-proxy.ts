import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { pipeline, type Duplex } from 'node:stream';

/** Forward the request but hang up on its reply, or answer in the replica's place. */
export type Fault = 'lose-reply' | { status: number; headers?: Record<string, string>; body?: string };

export interface SeenRequest {
  /** `WS` for a WebSocket handshake. */
  method: string;
  path: string;
  atMs: number;
}

/** A loopback proxy in front of one replica that fails on request. */
export class FlakyProxy {
  readonly seen: SeenRequest[] = [];
  fault: (request: SeenRequest) => Fault | undefined = () => undefined;
  blockSockets = false;
  readonly #target: URL;
  readonly #prefix: string;
  readonly #sockets = new Set<Duplex>();
  readonly #server = createServer(this.#forward.bind(this)).on('upgrade', this.#tunnel.bind(this));

  /** Only paths under `prefix` reach the replica, without it. */
  constructor(target: string, prefix = '') {
    this.#target = new URL(target);
    this.#prefix = prefix;
  }

  get url(): string {
    return `http://127.0.0.1:${String((this.#server.address() as AddressInfo).port)}${this.#prefix}`;
  }

  async start(): Promise<this> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  requests(method: string, pathEnd = ''): SeenRequest[] {
    return this.seen.filter((seen) => seen.method === method && seen.path.endsWith(pathEnd));
  }

  dropSockets(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  async stop(): Promise<void> {
    this.#server.close().closeAllConnections();
    this.dropSockets();
    await once(this.#server, 'close');
  }

  #record(method: string, url: string): SeenRequest | undefined {
    if (!url.startsWith(`${this.#prefix}/`)) return undefined;
    const seen = { method, path: url.slice(this.#prefix.length), atMs: performance.now() };
    this.seen.push(seen);
    return seen;
  }

  #forward(incoming: IncomingMessage, reply: ServerResponse): void {
    const { method = '', url = '', headers } = incoming;
    const seen = this.#record(method, url);
    const fault = seen ? this.fault(seen) : { status: 404 };
    if (typeof fault === 'object') {
      reply.writeHead(fault.status, fault.headers).end(fault.body);
      return;
    }
    const outgoing = request(this.#target, { method, path: seen?.path, headers, agent: false }, (answer) => {
      if (fault) {
        answer.resume();
        reply.destroy();
      } else answer.pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    incoming.pipe(outgoing.on('error', () => reply.destroy()));
  }

  #tunnel({ url = '', headers }: IncomingMessage, socket: Duplex): void {
    const seen = this.#record('WS', url);
    if (!seen || this.blockSockets) {
      socket.destroy();
      return;
    }
    const upstream = connect(Number(this.#target.port), this.#target.hostname);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
    upstream.write(`GET ${seen.path} HTTP/1.1\r\n${lines.join('')}\r\n`);
    this.#sockets.add(socket);
    pipeline(socket, upstream, socket, () => this.#sockets.delete(socket));
  }
}
