import type { Watcher } from './watcher.ts';

const FRONT_RANKS = 1000;
const FRONT_EVERY_MS = 150;
const BACK_EVERY_MS = 1000;
/** After this many pushes to the back, the process turns to its other work. */
const BACK_PUSHES = 500;
const LEAST_PAUSE_MS = 25;

/** Pushes ranks that have changed. Under load the back of the line is slowed first, and evenly. */
export class RankPusher {
  private resumeAt = 0;

  constructor(private readonly etaOf: (watcher: Watcher) => number | null) {}

  /** One bounded pass over a line. Returns the milliseconds until another is needed, or Infinity. */
  push(line: readonly Watcher[], nowMs: number): number {
    let dueInMs = Infinity;
    const offer = (watcher: Watcher, everyMs: number): boolean => {
      const etaSeconds = this.etaOf(watcher);
      if (watcher.gone || !watcher.hasNews(etaSeconds)) return false;
      const waitMs = watcher.toldAtMs + everyMs - nowMs;
      // A slow reader is passed over, so that it gets the latest rank and never a backlog.
      if (waitMs > 0 || watcher.audience.isBehind()) {
        dueInMs = Math.min(dueInMs, Math.max(waitMs, LEAST_PAUSE_MS));
        return false;
      }
      watcher.tellRank(etaSeconds, nowMs);
      return true;
    };

    let front = 0;
    for (let watcher = line[0]; watcher && watcher.rank <= FRONT_RANKS; watcher = line[++front]) {
      offer(watcher, FRONT_EVERY_MS);
    }
    const back = line.length - front;
    for (let seen = 0, pushes = 0; seen < back; seen++) {
      this.resumeAt = (this.resumeAt + 1) % back;
      if (offer(line[front + this.resumeAt] as Watcher, BACK_EVERY_MS) && ++pushes === BACK_PUSHES) return 0;
    }
    return dueInMs;
  }
}
