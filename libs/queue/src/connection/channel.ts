import { type Redis, ReplyError } from 'ioredis';
import {
  exhaustMap,
  firstValueFrom,
  fromEvent,
  interval,
  merge,
  Subject,
  type Subscription,
  timeout,
} from 'rxjs';
import { parseInfo, type RedisInfo } from './redis-info.ts';

const INSPECT_EVERY_MS = 1000;
const FIRST_CONNECT_MS = 5000;

/** One connection to a primary. It refuses calls until it has seen that its peer is one, and drops a silent peer. */
export class Channel {
  readonly client: Redis;
  /** What the peer says of its replication, after each connect and once a second. */
  readonly inspections$ = new Subject<RedisInfo>();
  /** The replication history of the peer that was last inspected. */
  history: string | undefined;
  private readonly inspecting: Subscription;
  private inspected: Redis['stream'] | undefined;
  private lastError: Error | undefined;

  constructor(client: Redis) {
    this.client = client;
    client.on('error', (error: Error) => (this.lastError = error));
    const inspect = exhaustMap(() => this.inspect());
    this.inspecting = merge(
      fromEvent(client, 'ready').pipe(inspect),
      interval(INSPECT_EVERY_MS).pipe(inspect),
    ).subscribe();
  }

  /** The socket in use, if it is good. Another socket may lead to another server, which has not seen our writes. */
  get socket(): Redis['stream'] | undefined {
    return this.client.status === 'ready' && this.client.stream === this.inspected
      ? this.inspected
      : undefined;
  }

  /** Rejects with the cause if the first try fails. The client goes on trying until it is closed. */
  async open(): Promise<void> {
    const inspected = firstValueFrom(this.inspections$.pipe(timeout(FIRST_CONNECT_MS)));
    try {
      await Promise.all([this.client.connect(), inspected]);
    } catch (error) {
      throw this.lastError ?? error;
    }
  }

  send<T>(call: (client: Redis) => Promise<T>): Promise<T> {
    return this.socket ? call(this.client) : Promise.reject(new Error('Not connected to a primary'));
  }

  close(): void {
    this.inspecting.unsubscribe();
    this.client.disconnect();
  }

  /** A peer that vanished leaves the socket open for minutes, and a demoted one would serve stale reads. */
  private async inspect(): Promise<void> {
    const { stream, status } = this.client;
    if (status !== 'ready') return;
    try {
      const info = parseInfo(await this.client.info('replication'));
      if (info.role !== 'master') throw new Error('it is a replica, and Fairline needs the primary');
      this.inspected = stream;
      this.history = info.master_replid;
      this.inspections$.next(info);
    } catch (error) {
      this.lastError = error as Error;
      if (!(error instanceof ReplyError)) stream.destroy();
    }
  }
}
