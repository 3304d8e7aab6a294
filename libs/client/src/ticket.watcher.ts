import { io, type Socket } from 'socket.io-client';
import { hasEnded, type Problem, type ServerEvents, type SocketAuth } from '#protocol';
import { FairlineError, isStranger } from './client.error.ts';
import { backoffMs, sleep } from './delay.ts';
import { isSameVisit, type ViewStore } from './view.store.ts';
import type { VisitorApi } from './visitor.api.ts';

/** A socket that lasted this long was healthy, so its loss starts the backoff anew. */
const STEADY_MS = 30_000;

function isHidden(): boolean {
  return typeof document !== 'undefined' && document.hidden;
}

export interface WatcherOptions {
  baseUrl: URL;
  auth: SocketAuth;
  api: VisitorApi;
  view: ViewStore;
  /** Its backoff carries over, so that a server which refuses each new token causes no tight loop. */
  predecessor: TicketWatcher | undefined;
  /** Called when the token maps to nobody. It stops this watcher once it has another token. */
  rejoin: (signal: AbortSignal) => Promise<unknown>;
}

/** Follows one token until its ticket ends: by socket, and by polling whenever the socket is down. */
export class TicketWatcher {
  private readonly options: Omit<WatcherOptions, 'predecessor'>;
  private readonly life = new AbortController();
  private readonly socket: Socket<ServerEvents>;
  private nap = new AbortController();
  private live = false;
  private pushes = 0;
  /** A pushed admission or absence awaits a read, which is retried even while the socket is up. */
  private mustShow = false;
  private pollFailures: number;

  constructor({ predecessor, ...options }: WatcherOptions) {
    this.pollFailures = predecessor?.pollFailures ?? 0;
    this.options = options;
    this.socket = io(options.baseUrl.origin, {
      path: `${options.baseUrl.pathname}socket.io`,
      transports: ['websocket'],
      auth: options.auth,
      forceNew: true,
      autoConnect: false,
      // socket.io's own reconnection gives up after a refusal or a disconnect by the server.
      reconnection: false,
    });
    this.listen();
    void this.keepConnected();
    void this.keepPolling();
  }

  /** Reads the ticket now, even if the socket looks open: a suspended page's socket may be long dead. */
  refresh(): void {
    this.nap.abort();
  }

  stop(): void {
    this.life.abort();
    this.nap.abort();
    this.socket.disconnect();
  }

  private get stopped(): boolean {
    return this.life.signal.aborted;
  }

  private readonly show: ViewStore['update'] = (change) => {
    if (this.stopped) return;
    const ended = change.ticket && hasEnded(change.ticket.state);
    if (ended) this.stop();
    this.options.view.update(ended ? { ...change, connection: 'idle' } : change);
  };

  private listen(): void {
    const { view } = this.options;
    this.socket
      .on('ticket', (ticket) => {
        this.live = true;
        this.pushes++;
        this.pollFailures = 0;
        this.show({ ticket, connection: 'live', error: null });
        this.mustShow = ticket.state === 'admitted' || ticket.state === 'away';
        if (this.mustShow && !isHidden()) this.refresh();
      })
      .on('rank', (update) => {
        const { ticket } = view.current;
        this.pushes++;
        if (ticket?.state === 'waiting') this.show({ ticket: { ...ticket, ...update } });
      })
      .on('queue', (queue) => {
        this.show({ queue });
      })
      .on('disconnect', () => {
        this.live = false;
        this.show({ connection: 'reconnecting' });
      })
      .on('connect_error', ({ data }: Error & { data?: Problem }) => {
        const refusal = data && new FairlineError(data.code, data.detail);
        if (isStranger(refusal) && !this.pollFailures) this.refresh();
      });
  }

  private async keepConnected(): Promise<void> {
    const { signal } = this.life;
    for (let failures = 0; ; failures++) {
      await this.options.api.quiet(signal);
      if (this.stopped) return;
      const openedAt = performance.now();
      await this.connectUntilLost();
      if (performance.now() - openedAt > STEADY_MS) failures = 0;
      // A restart drops every socket at once, so even the first retry is spread over 1–4 s.
      await sleep(backoffMs(failures + 2), signal);
    }
  }

  private connectUntilLost(): Promise<void> {
    return new Promise((resolve) => {
      const lost = (): void => {
        this.socket.off('disconnect', lost).off('connect_error', lost).disconnect();
        resolve();
      };
      this.socket.on('disconnect', lost).on('connect_error', lost).connect();
    });
  }

  private async keepPolling(): Promise<void> {
    while (!this.stopped) {
      const advisedMs = (this.options.view.current.ticket?.pollAfterSeconds ?? 1) * 1000;
      const nap = this.nap;
      await sleep(Math.max(advisedMs, this.pollFailures && backoffMs(this.pollFailures)), nap.signal);
      this.nap = new AbortController();
      if (nap.signal.aborted || !this.live || (this.mustShow && !isHidden())) await this.poll();
    }
  }

  private async poll(): Promise<void> {
    const { api, auth, rejoin, view } = this.options;
    const { signal } = this.life;
    const pushes = this.pushes;
    // A read would start the visit, or use up the return, of someone who is not looking.
    const action = isHidden() ? 'peek' : 'read';
    this.pollFailures++; // Until it succeeds.
    try {
      const ticket = await api.ticket(action, auth.token, signal).catch(async (error: unknown) => {
        if (!isStranger(error)) throw error;
        this.show({ ticket: null });
        await rejoin(signal);
        throw error;
      });
      if (!this.stopped) view.updateVisit(ticket);
      const queue = await api.summary(signal).catch(() => view.current.queue);
      this.pollFailures = 0;
      // What was pushed meanwhile is at least as new as these replies.
      if (pushes !== this.pushes) return;
      if (action === 'read') this.mustShow = false;
      // An admission is on show already, unless it is news, and may have been renewed since.
      const shown = view.current.ticket;
      this.show({
        ticket: isSameVisit(shown, ticket) ? shown : ticket,
        queue,
        connection: this.live ? 'live' : 'polling',
        error: null,
      });
    } catch (error) {
      if (error instanceof FairlineError && !this.live) this.show({ connection: 'reconnecting', error });
    }
  }
}
