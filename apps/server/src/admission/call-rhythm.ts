import { FadingRatio, type Memory } from './fading-ratio.ts';

const MEMORY: Memory = { seconds: 120, events: 50, longestSeconds: 4 * 3600 };
const LEAST_PATIENCE_SECONDS = 120;
const GAPS_TO_A_STALL = 5;

/** How often, and by how many, a line with people in it moves. It learns only at a move, so it holds still between them. */
export class CallRhythm {
  /** Since the last move. */
  quietSeconds = 0;
  private readonly moves = new FadingRatio();
  private readonly calls = new FadingRatio();
  private began = false;
  private lastWasStall = false;

  /** Zero until the line has moved twice: the wait for a desk to open is not its pace. */
  get callsPerSecond(): number {
    return this.calls.exposure && this.calls.events / this.calls.exposure;
  }

  get stalled(): boolean {
    const usualGap = this.moves.events && this.moves.exposure / this.moves.events;
    return this.quietSeconds > Math.max(LEAST_PATIENCE_SECONDS, GAPS_TO_A_STALL * usualGap);
  }

  add(seconds: number, called: number): void {
    this.quietSeconds += seconds;
    if (!called) return;
    // One stall is a break. Two in a row are the new pace.
    const wasBreak = this.stalled && !this.lastWasStall;
    if (this.began && !wasBreak) {
      const gap = this.quietSeconds;
      this.moves.add(1, gap, gap, MEMORY);
      const callsPerMove = Math.max(1, this.calls.events / this.moves.events);
      this.calls.add(called, gap, gap, { ...MEMORY, events: MEMORY.events * callsPerMove });
    }
    this.lastWasStall = this.stalled;
    this.began = true;
    this.quietSeconds = 0;
  }
}
