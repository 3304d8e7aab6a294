import { Refusal } from '#protocol';

export const SAMPLE_MS = 50;
/** Shedding outlasts its cause by this long, so that it does not flap. */
const LINGER_MS = 1000;

export const OVERLOADED = new Refusal('unavailable', 'This server is overloaded. Retry with the same key.');
export const STOPPING = new Refusal('unavailable', 'This server is stopping. Retry, to reach another.');

/** Sheds once enough samples in a row were late, which one long pause cannot bring about. */
class Tier {
  sheds = false;
  private lateInARow = 0;
  private untilMs = -Infinity;

  constructor(
    private readonly lagMs: number,
    private readonly samples: number,
  ) {}

  observe(lagMs: number, nowMs: number): void {
    this.lateInARow = lagMs > this.lagMs ? this.lateInARow + 1 : 0;
    if (this.lateInARow >= (this.sheds ? 1 : this.samples)) this.prolong(nowMs);
    this.sheds = nowMs < this.untilMs;
  }

  prolong(nowMs: number): void {
    this.untilMs = nowMs + LINGER_MS;
  }
}

/** Whom this process can afford to serve, judged by how late its event loop runs. */
export class LoadGauge {
  /** Neither shedding nor stopping: all that a request reads of the gauge in ordinary times. */
  calm = true;
  stopping = false;
  readonly newcomers = new Tier(100, 5);
  /** Needs more samples, so that shedding newcomers has its chance first. */
  readonly holders = new Tier(500, 8);
  private lastMs: number | undefined;

  /** To be called every {@link SAMPLE_MS}. */
  sample(nowMs: number): void {
    const lagMs = nowMs - (this.lastMs ?? nowMs) - SAMPLE_MS;
    this.lastMs = nowMs;
    this.newcomers.observe(lagMs, nowMs);
    this.holders.observe(lagMs, nowMs);
    this.calm = !this.stopping && !this.newcomers.sheds;
  }

  stop(): void {
    [this.stopping, this.calm] = [true, false];
  }
}
