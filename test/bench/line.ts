import { QueueApi } from '../support/api.ts';
import { inSteps, type Place, type RankedPlace, type Room } from './contenders/contender.ts';

export const SHALLOW = 1_000;
/** A prime, so that stepping by it jumps about the whole line and repeats nobody. */
const STRIDE = 104_729;

let made = 0;

/** One queue of a contender, kept near a given depth, with the places that the benchmark expects in it. */
export class Line {
  readonly room: Room;
  readonly depth: number;
  queue = '';
  /** In order. They stop being the whole line once a load has joined it, since wrk keeps no reply. */
  places: Place[] = [];

  private constructor(room: Room, depth: number) {
    this.room = room;
    this.depth = depth;
  }

  static async open(room: Room, depth: number): Promise<Line> {
    const line = new Line(room, depth);
    await line.start();
    return line;
  }

  /** For Fairline only. */
  get api(): QueueApi {
    return new QueueApi(this.room.url, this.queue);
  }

  /** Up to `count` different places from all along the line. */
  scattered(count: number): RankedPlace[] {
    const { length } = this.places;
    return Array.from({ length: Math.min(count, length) }, (_, turn) => {
      const index = (turn * STRIDE) % length;
      return { ...(this.places[index] as Place), rank: index + 1 };
    });
  }

  add(total: number): Promise<void> {
    return inSteps(total, async (count) => this.places.push(...(await this.room.add(this.queue, count))));
  }

  /** Admits this many, and leaves the line as deep as it was. */
  async admit(total: number): Promise<Place[]> {
    await this.add(total);
    await inSteps(total, (count) => this.room.admit(this.queue, count));
    return this.places.splice(0, total);
  }

  /** Brings the line back to its depth after joins. */
  async trim(): Promise<void> {
    const surplus = (await this.room.countWaiting(this.queue)) - this.depth;
    if (surplus > this.depth && surplus > SHALLOW) {
      await this.room.remove(this.queue);
      return this.start();
    }
    await inSteps(surplus, (count) => this.room.admit(this.queue, count));
    this.places = [];
  }

  /**
   * Lines that hold `total` tickets for a load to use up: this one with that many more, or, since that would make
   * a shallow line deep, enough new ones like it.
   */
  async stock(total: number): Promise<{ lines: Line[]; each: number; release(): Promise<unknown> }> {
    if (this.depth > SHALLOW) {
      await this.add(total);
      return { lines: [this], each: total, release: () => Promise.resolve() };
    }
    const lines = await openLines(this.room, Math.ceil(total / this.depth), this.depth);
    return {
      lines,
      each: this.depth,
      release: () => Promise.all(lines.map(({ queue }) => this.room.remove(queue))),
    };
  }

  private async start(): Promise<void> {
    this.queue = `bench-${++made}`;
    this.places = [];
    await this.room.create(this.queue);
    await this.add(this.depth);
  }
}

export async function openLines(room: Room, count: number, depth: number): Promise<Line[]> {
  const lines: Line[] = [];
  while (lines.length < count) lines.push(await Line.open(room, depth));
  return lines;
}
