import { Refusal } from '#protocol';

export const SAMPLE_MS = 50;
export const CROWDED_TURN = 2048;
const LONG_TURN_MS = 500;
/** Shedding outlasts its cause by this long, so that it does not flap. */
const LINGER_MS = 1000;
/** Less than one, because under a flood long turns alternate with short ones that wait for Redis. */
const FORGIVEN_BY_A_SAMPLE = 0.25;

export const OVERLOADED = new Refusal('unavailable', 'This server is overloaded. Retry with the same key.');
export const STOPPING = new Refusal('unavailable', 'This server is stopping. Retry, to reach another.');

/** Sheds once enough samples close together were late, which one long pause cannot bring about. */
class Tier {
  sheds = false;
  private lateSamples = 0;
  private untilMs = -Infinity;

  constructor(
    private readonly lagMs: number,
    private readonly samples: number,
  ) {}

  observe(lagMs: number, nowMs: number): void {
    const isLate = lagMs > this.lagMs;
    this.lateSamples = Math.max(0, this.lateSamples + (isLate ? 1 : -FORGIVEN_BY_A_SAMPLE));
    if (isLate && (this.sheds || this.lateSamples >= this.samples)) {
      this.prolong(nowMs);
      this.lateSamples = 0;
    }
    this.sheds = nowMs < this.untilMs;
  }

  prolong(nowMs: number): void {
    this.untilMs = nowMs + LINGER_MS;
    this.sheds = true;
  }
}

/** Whom this process can afford to serve, judged by how late its event loop runs. */
export class LoadGauge {
  /** Neither shedding nor stopping. A request then pays for nothing but this and `arrivals`. */
  calm = true;
  stopping = false;
  readonly newcomers = new Tier(100, 4);
  /** Needs more samples, so that shedding newcomers has its chance first. */
  readonly holders = new Tier(500, 8);
  /** Requests since the last sample. */
  arrivals = 0;
  private lastMs: number | undefined;

  /** To be called every {@link SAMPLE_MS}. */
  sample(nowMs: number): void {
    const lagMs = nowMs - (this.lastMs ?? nowMs) - SAMPLE_MS;
    this.lastMs = nowMs;
    this.arrivals = 0;
    this.newcomers.observe(lagMs, nowMs);
    this.holders.observe(lagMs, nowMs);
    this.calm = !this.stopping && !this.newcomers.sheds;
  }

  /**
   * To be called at {@link CROWDED_TURN} arrivals. While over 1,024 connections are ready, libuv polls up to 48 times
   * before it runs a timer, so no sample would come for many seconds.
   */
  checkTurn(nowMs: number): void {
    this.arrivals = 0;
    if (nowMs - (this.lastMs ?? nowMs) < LONG_TURN_MS) return;
    this.newcomers.prolong(nowMs);
    this.calm = false;
  }

  stop(): void {
    [this.stopping, this.calm] = [true, false];
  }
}
