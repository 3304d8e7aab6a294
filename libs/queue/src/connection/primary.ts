import type { Redis } from 'ioredis';
import { exhaustMap, filter, interval, type Subscription } from 'rxjs';
import { Channel } from './channel.ts';
import { type AckPolicy, ReplicaAcks } from './replica-acks.ts';

const RECHECK_EVERY_MS = 1000;

export type Call<T> = (client: Redis) => Promise<T>;

export interface PrimaryOptions {
  createClient: () => Redis;
  acks: AckPolicy;
  /** Told when the primary is lost, and when it is back. */
  onChange: (isUp: boolean) => void;
}

/** The way to one primary. Reads have a connection of their own, since WAIT blocks the one that writes. */
export class Primary {
  readonly acks: ReplicaAcks;
  private readonly reader: Channel;
  private readonly writer: Channel;
  private readonly rechecking: Subscription;

  constructor({ createClient, acks, onChange }: PrimaryOptions) {
    this.reader = new Channel(createClient());
    this.writer = new Channel(createClient());
    this.acks = new ReplicaAcks(this.writer, acks);
    let wasUp = true;
    const report = (isUp: boolean): void => {
      if (isUp !== wasUp) onChange((wasUp = isUp));
    };
    this.writer.client.on('reconnecting', () => report(false));
    this.writer.inspections$.subscribe(() => report(true));
    this.rechecking = interval(RECHECK_EVERY_MS)
      .pipe(
        filter(() => this.isUp && (this.acks.areShort || this.reader.history !== this.writer.history)),
        exhaustMap(() => this.leaveIfDeposed(new Channel(createClient()))),
      )
      .subscribe();
  }

  get isUp(): boolean {
    return this.reader.socket !== undefined && this.writer.socket !== undefined;
  }

  async open(): Promise<void> {
    await Promise.all([this.reader.open(), this.writer.open()]);
  }

  read<T>(call: Call<T>): Promise<T> {
    return this.reader.send(call);
  }

  write<T>(key: string, call: Call<T>): Promise<T> {
    return this.acks.areNeeded ? this.acks.cover(key, () => this.writer.send(call)) : this.writer.send(call);
  }

  close(): void {
    this.rechecking.unsubscribe();
    this.reader.close();
    this.writer.close();
  }

  /** A deposed primary calls itself one until it is told. Only a new connection shows whom Sentinel or DNS names now. */
  private async leaveIfDeposed(scout: Channel): Promise<void> {
    await scout.open().catch(() => undefined);
    scout.close();
    for (const channel of [this.reader, this.writer])
      if (scout.history && channel.history !== scout.history) channel.socket?.destroy();
  }
}
