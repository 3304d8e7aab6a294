import { type RequestListener, Server } from 'node:http';
import type { Socket } from 'node:net';
import type { Logger } from 'pino';
import { fromEvent, interval, type Observable, takeUntil, throttleTime } from 'rxjs';
import type { Limits } from './limits.ts';
import { CROWDED_TURN, type LoadGauge, SAMPLE_MS } from './load-gauge.ts';
import { Pipelining } from './pipelining.ts';
import { Triage } from './triage.ts';

const MAX_HEADERS_MS = 10_000;
/** Above the 60 s after which most proxies close an idle connection themselves. */
const KEEP_ALIVE_MS = 72_000;

function boundedListener(gauge: LoadGauge, serve: RequestListener): RequestListener {
  const triage = new Triage(gauge, serve);
  const pipelining = new Pipelining();
  return (request, response) => {
    // Given a content type, Fastify would wait for the end of a stream that was never opened.
    if (request.headers['content-type'] && request.readableEnded) request.headers['content-type'] = undefined;
    // A reply has no socket while an earlier one on its connection is due.
    if (response.socket === null && !pipelining.admits(response, gauge.newcomers.sheds)) return;
    if (++gauge.arrivals === CROWDED_TURN) gauge.checkTurn(performance.now());
    if (gauge.calm) return serve(request, response);
    if (gauge.stopping) response.setHeader('connection', 'close');
    triage.take(request, response);
  };
}

/** An HTTP server that keeps to the limits on connections and slow clients, and sheds when it falls behind. */
export class BoundedServer extends Server {
  /** For each connection, how much it had taken when it was last seen to leave something unread. */
  private readonly open = new Map<Socket, number | undefined>();
  private logged = 'nobody';

  constructor(
    serve: RequestListener,
    gauge: LoadGauge,
    limits: Limits,
    private readonly logger: Logger,
  ) {
    super(
      {
        headersTimeout: Math.min(MAX_HEADERS_MS, limits.slowClientMs),
        requestTimeout: limits.slowClientMs,
        keepAliveTimeout: KEEP_ALIVE_MS,
        connectionsCheckingInterval: 1000,
        // A request that announces no body gets no stream, which saves a twentieth of a read.
        optimizeEmptyRequests: true,
      },
      boundedListener(gauge, serve),
    );
    Object.assign(this, { maxConnections: limits.connections, dropMaxConnection: true });
    this.on('connection', (socket: Socket) => {
      this.open.set(socket, undefined);
      socket.on('close', () => this.open.delete(socket));
    });
    this.once('listening', () => {
      this.whileOpen(interval(SAMPLE_MS), () => this.sample(gauge));
      this.whileOpen(interval(limits.slowClientMs), () => this.dropNonReaders());
      this.whileOpen(fromEvent(this, 'drop').pipe(throttleTime(1000)), () => this.makeRoom());
    });
  }

  /** Node's own idea of idle leaves out a connection that has sent nothing yet, such as a browser's spare one. */
  closeUnused(): void {
    this.closeIdleConnections();
    for (const socket of this.open.keys()) if (socket.bytesRead === 0) socket.destroy();
  }

  private whileOpen(events$: Observable<unknown>, act: () => void): void {
    events$.pipe(takeUntil(fromEvent(this, 'close'))).subscribe(act);
  }

  private sample(gauge: LoadGauge): void {
    gauge.sample(performance.now());
    const shedding = gauge.holders.sheds ? 'holders' : gauge.newcomers.sheds ? 'newcomers' : 'nobody';
    if (shedding !== this.logged)
      this.logger.warn({ shedding }, shedding === 'nobody' ? 'Caught up' : 'Overloaded');
    this.logged = shedding;
  }

  private dropNonReaders(): void {
    for (const [socket, takenBefore] of this.open) {
      const taken = socket.writableLength > 0 ? socket.bytesWritten - socket.writableLength : undefined;
      if (taken !== undefined && taken === takenBefore) socket.destroy();
      else if (taken !== takenBefore) this.open.set(socket, taken);
    }
  }

  private makeRoom(): void {
    this.logger.warn(
      `All ${this.maxConnections} connections (FAIRLINE_MAX_CONNECTIONS) are taken. Closing idle ones.`,
    );
    this.closeIdleConnections();
  }
}
