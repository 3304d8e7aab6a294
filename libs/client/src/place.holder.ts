import { hasEnded, type Ticket } from '#protocol';
import { FairlineError, isOutage, isStranger } from './client.error.ts';
import { backoffMs, sleep } from './delay.ts';
import { onPageWake } from './page-wake.ts';
import { PlaceStore, type PlaceStorage } from './place.store.ts';
import { locateQueue, type QueueAddress } from './queue-address.ts';
import { TicketWatcher } from './ticket.watcher.ts';
import { ViewStore, type View } from './view.store.ts';
import { type TicketAction, VisitorApi } from './visitor.api.ts';

/** Decides which ticket is this visitor's, and keeps a watcher on it while anyone listens. */
export class PlaceHolder {
  private readonly baseUrl: URL;
  private readonly queue: string;
  private readonly api: VisitorApi;
  private readonly store: PlaceStore;
  private readonly view = new ViewStore();
  private token = '';
  private watcher: TicketWatcher | undefined;
  private pageEvents: AbortController | undefined;
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(address: QueueAddress, storage: PlaceStorage | undefined) {
    const { baseUrl, queueUrl } = locateQueue(address);
    this.baseUrl = baseUrl;
    this.queue = address.queue;
    this.api = new VisitorApi(queueUrl);
    this.store = new PlaceStore(queueUrl, storage);
  }

  join(invite: string, signal?: AbortSignal): Promise<Ticket> {
    return this.persist(() => this.takePlace(invite, signal), signal).catch(async (error: unknown) => {
      // With no ticket there is no socket, yet the queue's message may say why the visitor was refused.
      if (error instanceof FairlineError && this.view.listeners.size) {
        this.view.update({ queue: await this.api.summary(signal).catch(() => this.view.current.queue) });
      }
      throw error;
    });
  }

  leave(signal?: AbortSignal): Promise<Ticket | null> {
    return this.persist(async () => {
      const token = this.token || this.store.token;
      const ticket = token ? await this.ask('leave', token, signal) : null;
      if (token && !ticket) this.store.token = '';
      this.follow(ticket ? token : '', ticket);
      return ticket;
    }, signal);
  }

  /** Reads or renews the ticket, either of which gives an admitted one a fresh pass. */
  visit(action: 'read' | 'renew', signal?: AbortSignal): Promise<Ticket> {
    return this.persist(async () => {
      const token = this.token || this.store.token;
      if (!token) throw new FairlineError('not_admitted', 'There is no ticket: join first.');
      const ticket = await this.api.ticket(action, token, signal);
      this.view.updateVisit(ticket);
      return ticket;
    }, signal);
  }

  watch(listener: (view: View) => void): () => void {
    const { listeners } = this.view;
    const subscription = (view: View): void => {
      listener(view);
    };
    listeners.add(subscription);
    this.view.tell(subscription, this.view.current);
    if (listeners.size === 1) {
      this.listenToPage();
      this.follow(this.token, this.view.current.ticket);
      this.catchUp();
    }
    return () => {
      if (!listeners.delete(subscription) || listeners.size) return;
      this.pageEvents?.abort();
      this.follow(this.token, this.view.current.ticket);
    };
  }

  private listenToPage(): void {
    if (typeof document === 'undefined') return;
    const { signal } = (this.pageEvents = new AbortController());
    onPageWake(() => {
      this.watcher?.refresh();
      this.catchUp();
    }, signal);
    addEventListener('storage', this.catchUp, { signal });
  }

  /** Takes over what an earlier page load or another tab has stored. */
  private readonly catchUp = (): void => {
    this.persist(async () => {
      if (this.token && this.store.isOutranked(this.token)) await this.takePlace('');
      const { token } = this.store;
      if (!token || token === this.token) return;
      const { ticket } = this.view.current;
      this.follow(token, ticket && !hasEnded(ticket.state) ? ticket : null);
      this.watcher?.refresh();
    }).catch(() => undefined); // The view carries the error.
  };

  private async takePlace(invite: string, signal?: AbortSignal): Promise<Ticket> {
    const { store } = this;
    // The key does not find an invited place, and the invite may have expired since: only the token is sure to.
    const { token: held, invite: heldInvite } = store;
    if (held && heldInvite && (!invite || invite === heldInvite)) {
      const ticket = await this.ask('read', held, signal);
      if (ticket && !hasEnded(ticket.state)) return this.hold(held, ticket);
    }
    const { token, ...ticket } = await (invite
      ? this.api.redeem(invite, signal)
      : this.api.join(await store.key(), signal));
    if (invite) store.yieldKey();
    else if (store.isOutranked(token)) {
      await this.ask('leave', token, signal);
      store.yieldKey();
      return this.takePlace('', signal);
    }
    store.invite = invite;
    store.token = token;
    return this.hold(token, ticket);
  }

  private hold(token: string, ticket: Ticket): Ticket {
    const { connection, ticket: shown } = this.view.current;
    if (token !== this.token || connection === 'idle') this.follow(token, ticket);
    else if (connection !== 'live' || !shown) this.view.update({ ticket });
    else this.view.updateVisit(ticket);
    return ticket;
  }

  /** Null if the token maps to nobody. */
  private ask(action: TicketAction, token: string, signal: AbortSignal | undefined): Promise<Ticket | null> {
    return this.api.ticket(action, token, signal).catch((error: unknown) => {
      if (isStranger(error)) return null;
      throw error;
    });
  }

  private follow(token: string, ticket: Ticket | null): void {
    const { baseUrl, queue, api, view, watcher: predecessor } = this;
    const wanted = token && view.listeners.size && !(ticket && hasEnded(ticket.state));
    this.token = token;
    predecessor?.stop();
    this.watcher = undefined;
    view.update({ ticket, connection: wanted ? 'connecting' : 'idle', error: null });
    if (!wanted) return;
    const rejoin = (signal: AbortSignal): Promise<Ticket> =>
      this.inTurn(() => this.takePlace(this.store.invite, signal));
    this.watcher = new TicketWatcher({ baseUrl, auth: { queue, token }, api, view, predecessor, rejoin });
  }

  /** One change of place at a time, so that a leave never overtakes the join before it. */
  private inTurn<T>(action: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      const abort = (): void => {
        reject(signal?.reason as Error);
      };
      signal?.throwIfAborted();
      signal?.addEventListener('abort', abort);
      this.lastTurn = this.lastTurn
        .then(action)
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener('abort', abort));
    });
  }

  /** Repeats `attempt` through an outage. The key and the token make each repeat harmless. */
  private persist<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.inTurn(async () => {
      for (let failures = 1; ; failures++) {
        signal?.throwIfAborted();
        try {
          return await attempt();
        } catch (error) {
          if (error instanceof FairlineError) this.report(error);
          if (!isOutage(error)) throw error;
          await sleep(backoffMs(failures), signal);
        }
      }
    }, signal);
  }

  private report(error: FairlineError): void {
    const connection = isOutage(error) ? 'reconnecting' : 'idle';
    // A watcher that still has a ticket to follow knows the connection best.
    const { ticket } = this.view.current;
    const watched = this.watcher && ticket && !hasEnded(ticket.state);
    this.view.update(watched ? { error } : { error, connection });
  }
}
