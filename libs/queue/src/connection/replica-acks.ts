import { Refusal } from '#protocol';
import { readScript } from '../scripts/script-source.ts';
import type { Channel } from './channel.ts';
import { onlineReplicas, type RedisInfo } from './redis-info.ts';

/** How many replicas must have a write before it is acknowledged. `auto` is one, once the primary has had one. */
export type AckPolicy = 'auto' | number;

const WAIT_MS = 700;
/** How long a primary that has restarted waits for its replica. A failover may be under way meanwhile. */
const REUNION_MS = 60_000;
/** Sent whole each time: a retry after NOSCRIPT would run after the WAIT. */
const CONFIRM = readScript('confirm');

function shortfall(): Refusal {
  return new Refusal(
    'unavailable',
    'No Redis replica is confirming writes (see FAIRLINE_REPLICA_ACKS). Retry with the same key.',
  );
}

/** Holds back the acknowledgement of writes until a replica has them. Writes that end together share one WAIT. */
export class ReplicaAcks {
  private readonly writer: Channel;
  private readonly policy: AckPolicy;
  /** The history in which a replica was last seen. A primary that is cut off sees none, yet must not go on alone. */
  private replicatedHistory: string | undefined;
  private expectedUntilMs: number | undefined;
  private needed = 0;
  private short = false;
  private running: Promise<unknown> = Promise.resolve();
  private next: Promise<void> | undefined;

  constructor(writer: Channel, policy: AckPolicy) {
    this.writer = writer;
    this.policy = policy;
    writer.inspections$.subscribe((info) => this.observe(info));
  }

  get areNeeded(): boolean {
    return this.needed > 0;
  }

  get areShort(): boolean {
    return this.short;
  }

  /** Runs a write, and resolves once it is safe. During a known shortfall it is refused before it can have any effect. */
  async cover<T>(key: string, write: () => Promise<T>): Promise<T> {
    if (this.short) throw shortfall();
    const { socket } = this.writer;
    const result = await write();
    await this.confirm(key);
    if (this.writer.socket !== socket)
      throw new Error('The connection changed before the write was confirmed');
    return result;
  }

  private observe(info: RedisInfo): void {
    const online = onlineReplicas(info);
    if (online > 0) this.replicatedHistory = info.master_replid;
    this.needed = this.policy === 'auto' ? Number(this.expectsReplica(info)) : this.policy;
    if (online < this.needed || this.needed === 0) this.short = this.needed > 0;
    else if (this.short) this.wait().catch(() => undefined);
  }

  /**
   * A promoted replica names the history that it took over, and may go on alone. Any other new history is that of a
   * restart, or of a primary that has given its replica up.
   */
  private expectsReplica({ master_replid: history, master_replid2: inherited = '' }: RedisInfo): boolean {
    if (this.replicatedHistory === history) {
      this.expectedUntilMs = undefined;
      return true;
    }
    if (this.replicatedHistory === undefined) return false;
    this.expectedUntilMs ??= performance.now() + REUNION_MS;
    if (/[^0]/.test(inherited) || performance.now() > this.expectedUntilMs)
      this.replicatedHistory = undefined;
    return this.replicatedHistory !== undefined;
  }

  /** A WAIT that is already under way may have been sent before the write, so it takes the next. */
  private confirm(key: string): Promise<void> {
    this.next ??= this.running.then(async () => {
      this.next = undefined;
      if (this.short) throw shortfall();
      const marked = this.writer.send((client) => client.eval(CONFIRM, 1, `${key}:confirm`));
      const confirmed = Promise.all([marked, this.wait()]);
      this.running = confirmed.catch(() => undefined);
      await confirmed;
    });
    return this.next;
  }

  private async wait(): Promise<void> {
    const acks = await this.writer.send((client) => client.wait(this.needed, WAIT_MS));
    this.short = acks < this.needed;
    if (this.short) throw shortfall();
  }
}
