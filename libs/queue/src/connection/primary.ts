import type { Redis } from 'ioredis';
import { Channel } from './channel.ts';
import { type AckPolicy, ReplicaAcks } from './replica-acks.ts';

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
    this.reader.close();
    this.writer.close();
  }
}
