import { setImmediate } from 'node:timers/promises';
import { ignoreElements, merge, type Observable, Subject, tap } from 'rxjs';
import { Refusal, type Ticket } from '#protocol';
import {
  type FeedStep,
  isQueueGone,
  presenceSlackMs,
  type QueueConfig,
  type QueueStore,
  type StoredTicket,
} from '#queue';
import { workLoop } from '../flow/work-loop.ts';
import { opensInMs, presentSummary } from '../tickets/queue.presenter.ts';
import { RankPusher } from './rank-pusher.ts';
import { WatchedLine } from './watched-line.ts';
import { type Audience, Watcher } from './watcher.ts';

const READ_AT_ONCE = 500;
const POLL_MS = 1000;
const GAP_MS = 15;

export interface RoomOptions {
  config: QueueConfig;
  feed: Pick<QueueStore['feed'], 'follow' | 'wakes'>;
  presence: Pick<QueueStore['presence'], 'note'>;
  present: (stored: StoredTicket) => Ticket;
  estimate: (config: QueueConfig, lane: string, rank: number) => number | null;
}

/**
 * One process's watchers of one queue. A watcher enters the line only with a rank that was read in the same
 * script call as the feed, so it never matters at which version its first rank was read.
 */
export class Room {
  private readonly options: RoomOptions;
  private readonly byKey = new Map<string, Watcher[]>();
  /** Watchers whose tickets must be read, because they are new or the feed says that they changed. */
  private readonly unread = new Set<Watcher>();
  private readonly line = new WatchedLine<Watcher>();
  private readonly news$ = new Subject<void>();
  private readonly moved$ = new Subject<void>();
  private version: string | undefined;
  /** The lanes and whether ranks are hidden: when either changes, the feed does not tell how ranks did. */
  private order = '';
  /** The settings under which the line's ranks are shown; undefined while they are hidden. */
  private ranked: QueueConfig | undefined;
  private markedAtMs = performance.now();
  private toldSummary = '';

  constructor(options: RoomOptions) {
    this.options = options;
  }

  get isEmpty(): boolean {
    return this.byKey.size === 0;
  }

  /** Follows the feed and pushes ranks for as long as it is subscribed. */
  run(onError: (error: unknown) => number): Observable<never> {
    const { feed, config, estimate } = this.options;
    const pusher = new RankPusher(({ place, rank }) => estimate(this.ranked ?? config, place.lane, rank));
    const push = async (): Promise<number> => {
      while (this.ranked) {
        const dueInMs = pusher.push(this.line.watchers, performance.now());
        if (dueInMs > 0) return dueInMs;
        // A timer would idle for a millisecond between two passes.
        await setImmediate();
      }
      return Infinity;
    };
    return merge(
      // Held for good: a loop subscribes afresh at each step, and a fresh subscription is itself a wake.
      feed.wakes(config.name).pipe(
        tap(() => this.news$.next()),
        ignoreElements(),
      ),
      workLoop({
        step: () => this.follow(),
        wake$: this.news$,
        gapMs: GAP_MS,
        onError,
      }),
      workLoop({ step: push, wake$: this.moved$, gapMs: GAP_MS, onError }),
    );
  }

  /** Pushes the ticket as it was just read, and returns the way to stop watching. */
  watch(audience: Audience, stored: StoredTicket): () => void {
    const { key } = stored;
    const watcher = new Watcher(audience, stored);
    watcher.see(stored, this.options.present);
    this.byKey.set(key, this.byKey.get(key)?.concat(watcher) ?? [watcher]);
    this.unread.add(watcher);
    this.news$.next();
    return () => {
      watcher.gone = true;
      this.unread.delete(watcher);
      const others = this.byKey.get(key)?.filter((other) => other !== watcher) ?? [];
      if (others.length > 0) this.byKey.set(key, others);
      else this.byKey.delete(key);
    };
  }

  /** One step along the feed. Returns the milliseconds until the next. */
  async follow(): Promise<number> {
    const { feed, config } = this.options;
    const reading = [...this.unread.values().take(READ_AT_ONCE)];
    const keys = reading.map(({ place }) => place.key);
    const step = await feed.follow(config.name, this.version, keys).catch((error: unknown) => {
      if (!isQueueGone(error)) throw error;
    });
    if (step?.config.incarnation !== config.incarnation) {
      for (const watcher of this.everyone()) watcher.audience.drop();
      return POLL_MS;
    }
    this.applyChanges(step);
    if (step.tickets) this.takeReadings(reading, step.tickets, step.config);
    this.tellSummary(step, reading);
    this.markPresent(step.config);
    this.moved$.next();
    return this.unread.size > 0 || !step.tickets ? 0 : Math.min(POLL_MS, opensInMs(step) ?? Infinity);
  }

  private everyone(): Watcher[] {
    return [...this.byKey.values()].flat();
  }

  private applyChanges({ version, changes, config, beforeOpening }: FeedStep): void {
    const order = [beforeOpening, ...config.settings.lanes].join();
    const lost = order !== this.order || changes.some(({ kind }) => kind === 'reset');
    [this.version, this.order, this.ranked] = [version, order, beforeOpening ? undefined : config];
    const changed = lost
      ? [...this.line.takeAll(), ...this.everyone()]
      : this.line.apply(changes.filter((change) => 'delta' in change));
    for (const change of changes) {
      if (change.kind === 'touch' || change.kind === 'shift') {
        changed.push(...(this.byKey.get(change.kind === 'touch' ? change.key : change.place.key) ?? []));
      }
    }
    for (const watcher of changed) this.unread.add(watcher);
  }

  private takeReadings(reading: Watcher[], tickets: (StoredTicket | Refusal)[], config: QueueConfig): void {
    const waiting = reading.filter((watcher, i) => {
      const stored = tickets[i] as StoredTicket | Refusal;
      if (!this.unread.delete(watcher)) return false;
      if (stored instanceof Refusal || stored.nonce !== watcher.nonce) {
        watcher.audience.drop();
        return false;
      }
      watcher.see(stored, this.options.present);
      return stored.state === 'waiting';
    });
    this.line.add(waiting, config.settings.lanes);
  }

  /** An open socket counts as presence. */
  private markPresent({ name, settings }: QueueConfig): void {
    if (performance.now() - this.markedAtMs < 2 * presenceSlackMs(settings)) return;
    this.markedAtMs = performance.now();
    for (const key of this.byKey.keys()) this.options.presence.note(name, key);
  }

  private tellSummary(step: FeedStep, reading: Watcher[]): void {
    const summary = presentSummary(step, step.waiting);
    const told = JSON.stringify({
      ...summary,
      waiting: undefined,
      opensInSeconds: step.config.settings.opensAt,
    });
    const listeners =
      told === this.toldSummary ? reading.filter(({ toldQueue }) => !toldQueue) : this.everyone();
    this.toldSummary = told;
    for (const watcher of listeners) {
      watcher.toldQueue = true;
      watcher.audience.queue(summary);
    }
  }
}
