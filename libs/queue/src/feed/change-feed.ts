import type { Redis } from 'ioredis';
import { Observable } from 'rxjs';
import type { Refusal } from '#protocol';
import type { RedisConnection } from '../connection/redis-connection.ts';
import { queueKey } from '../queues/queue-keys.ts';
import type { Moment, ScriptRunner } from '../scripts/script-runner.ts';
import { decodeRows, type StoredTicket } from '../tickets/ticket-record.ts';
import { decodeChanges, type LineChange } from './line-change.ts';

export interface FeedStep extends Moment {
  version: string;
  changes: LineChange[];
  /** The tickets asked for, exactly as of `version`. Undefined while more changes remain to be read. */
  tickets: (StoredTicket | Refusal)[] | undefined;
  waiting: number;
}

const WATCHDOG_MS = 3000;

/** Lost wake-ups are made good by polling, so failures to subscribe need no handling. */
function ignore(): void {}

/** Lets a process follow what changes in a queue's line. */
export class ChangeFeed {
  private readonly runner: ScriptRunner;
  private readonly connection: RedisConnection;
  private subscriber: Redis;
  private closed = false;
  private readonly watchdog = setInterval(() => void this.replaceIfSilent(), WATCHDOG_MS);
  private readonly listeners = new Map<string, Set<() => void>>();

  constructor(connection: RedisConnection, runner: ScriptRunner) {
    this.runner = runner;
    this.connection = connection;
    this.subscriber = this.connect();
  }

  /** The changes after `version`, or a reset if it is undefined or lost, and the tickets with these keys. */
  async follow(queue: string, version: string | undefined, keys: string[]): Promise<FeedStep> {
    const result = await this.runner.run('follow', queue, () => ({ version, keys }));
    const tickets = result.rows === undefined ? undefined : decodeRows(result.rows, result);
    return { ...result, changes: decodeChanges(result.changes), tickets };
  }

  /** Emits when there may be something new to follow. It can miss a change, so poll as well. */
  wakes(queue: string): Observable<void> {
    const channel = queueKey(queue, 'feed');
    return new Observable((observer) => {
      const listener = (): void => observer.next();
      const listeners = this.listeners.get(channel) ?? new Set();
      this.listeners.set(channel, listeners.add(listener));
      if (listeners.size === 1) this.subscribe(channel);
      return () => {
        listeners.delete(listener);
        if (listeners.size > 0) return;
        this.listeners.delete(channel);
        this.subscriber.unsubscribe(channel).catch(ignore);
      };
    });
  }

  close(): void {
    this.closed = true;
    clearInterval(this.watchdog);
    this.subscriber.disconnect();
  }

  private connect(): Redis {
    const subscriber = this.connection.createSubscriber();
    subscriber.on('error', ignore);
    subscriber.on('message', (channel: string) => this.wake(channel));
    subscriber.on('ready', () => {
      for (const channel of this.listeners.keys()) this.subscribe(channel);
    });
    subscriber.connect().catch(ignore);
    return subscriber;
  }

  /** Its Cluster node may be gone for good. */
  private async replaceIfSilent(): Promise<void> {
    const { subscriber } = this;
    const isAlive = await subscriber.ping().then(
      () => true,
      () => false,
    );
    if (isAlive || this.closed || subscriber !== this.subscriber) return;
    subscriber.disconnect();
    this.subscriber = this.connect();
  }

  private subscribe(channel: string): void {
    this.subscriber.subscribe(channel).then(() => this.wake(channel), ignore);
  }

  private wake(channel: string): void {
    for (const listener of this.listeners.get(channel) ?? []) listener();
  }
}
