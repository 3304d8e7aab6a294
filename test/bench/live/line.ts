import { setTimeout as sleep } from 'node:timers/promises';
import { QueueApi } from '../../support/api.ts';
import { type Replica, startReplica } from '../../support/replica.ts';
import { type Arrivals, type Crowd, type Moves, nowMs, type Seat } from './crowd.ts';

/** Ten at a time, so that nine wrong ranks in ten are ranks that the ticket never had. */
const DRAIN = 10;
const BULK_JOIN = 1000;

export type Served = Replica & AsyncDisposable;

export async function serve(redisUrl: string, env: NodeJS.ProcessEnv = {}): Promise<Served> {
  const replica = await startReplica({ redisUrl, env: { NODE_ENV: 'production', ...env } });
  return { ...replica, [Symbol.asyncDispose]: async () => void (await replica.kill()) };
}

/** A queue with default settings, and the benchmark's own account of every rank in it. */
export class Line {
  readonly queue: QueueApi;
  private readonly moves: Moves = { drained: 0, left: [] };
  private readonly advances = new Set([0]);
  /** When the drain that admitted each place was sent. */
  readonly drainedAtMs = new Map<number, number>();
  private readonly tokens: string[] = [];

  private constructor(url: string) {
    this.queue = new QueueApi(url);
  }

  static async fill({ url }: Replica, waiting: number): Promise<Line> {
    const line = new Line(url);
    await line.queue.create();
    while (line.tokens.length < waiting) {
      const tickets = await line.queue.fill(Math.min(BULK_JOIN, waiting - line.tokens.length));
      line.tokens.push(...tickets.map(({ token }) => token));
    }
    return line;
  }

  /** Seats spread evenly over those who wait, or over the first `span`. A short line has several to a ticket. */
  seats(count: number, span = this.tokens.length - this.moves.drained): Seat[] {
    return Array.from({ length: count }, (_, i) => {
      const index = this.moves.drained + Math.floor((i * span) / count);
      return { place: index + 1, token: String(this.tokens[index]) };
    });
  }

  async drain(): Promise<void> {
    const { moves } = this;
    for (let i = 0; i < DRAIN; i++) this.drainedAtMs.set(++moves.drained, nowMs());
    this.noteAdvances();
    await this.queue.drain(DRAIN);
  }

  /** Drains on a steady beat, which a slow reply does not stretch. */
  async keepDraining(times: number, everyMs: number): Promise<void> {
    const startedMs = nowMs();
    for (let beat = 1; beat <= times; beat++) {
      await this.drain();
      await sleep(Math.max(0, startedMs + beat * everyMs - nowMs()));
    }
  }

  async leave(seat: Seat): Promise<void> {
    this.moves.left.push(seat.place);
    this.noteAdvances();
    await this.queue.leave(seat);
  }

  /** Waits for every last rank to be exact, and checks those that were pushed on the way. */
  async settle(crowd: Crowd): Promise<Arrivals> {
    const arrivals = await crowd.settle(this.moves);
    const wrong = arrivals.advances.find((advance) => !this.advances.has(advance));
    if (wrong !== undefined) throw new Error(`A rank moved by ${wrong}, which the line never did`);
    return arrivals;
  }

  private noteAdvances(): void {
    const { drained, left } = this.moves;
    for (let ahead = 0; ahead <= left.length; ahead++) this.advances.add(drained + ahead);
  }
}
