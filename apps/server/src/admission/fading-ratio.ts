export interface Memory {
  /** The past fades once there are this many seconds and this many events: a slow line needs a longer look. */
  seconds: number;
  events: number;
  /** Beyond this it fades however few the events. */
  longestSeconds: number;
}

/** Events against the exposure that produced them, over the recent past. */
export class FadingRatio {
  events = 0;
  exposure = 0;
  /** The weight that the first observation still has, from 1 down to 0. */
  youth = 1;
  private seconds = 0;

  add(events: number, exposure: number, seconds: number, memory: Memory): void {
    this.events += events;
    this.exposure += exposure;
    this.seconds += seconds;
    const enough = Math.max(memory.seconds / this.seconds, memory.events / Math.abs(this.events));
    const kept = Math.min(1, enough, memory.longestSeconds / this.seconds);
    this.events *= kept;
    this.exposure *= kept;
    this.seconds *= kept;
    this.youth *= kept;
  }

  /** Events per unit of exposure, starting from `guess`, which counts as `weight` of exposure. */
  value(guess: number, weight: number): number {
    return (this.events + guess * weight) / (this.exposure + weight);
  }
}
