import type { Watcher } from './watcher.ts';

const FRONT_RANKS = 1000;
const LEAST_PAUSE_MS = 25;

/** The front or the back of a line. Its turns go round, so that none of its watchers starves. */
interface Section {
  readonly everyMs: number;
  /** Kept to a few milliseconds' work: an admission waits for a pass at each of its trips to Redis. */
  readonly pushesAPass: number;
  resumeAt: number;
}

/** Pushes ranks that have changed. Under load the back of the line is slowed first, and evenly. */
export class RankPusher {
  private readonly front: Section = { everyMs: 150, pushesAPass: 100, resumeAt: 0 };
  private readonly back: Section = { everyMs: 1000, pushesAPass: 50, resumeAt: 0 };

  constructor(private readonly etaOf: (watcher: Watcher) => number | null) {}

  /** One bounded pass over a line. Returns the milliseconds until another is needed, or Infinity. */
  push(line: readonly Watcher[], nowMs: number): number {
    const serve = (section: Section, first: number, length: number): number => {
      let dueInMs = Infinity;
      for (let seen = 0, pushes = 0; seen < length; seen++) {
        section.resumeAt %= length;
        const watcher = line[first + section.resumeAt++] as Watcher;
        if (watcher.gone || !watcher.hasNews(this.etaOf)) continue;
        const waitMs = watcher.toldAtMs + section.everyMs - nowMs;
        // A slow reader is passed over, so that it gets the latest rank and never a backlog.
        if (waitMs > 0 || watcher.audience.isBehind()) {
          dueInMs = Math.min(dueInMs, Math.max(waitMs, LEAST_PAUSE_MS));
          continue;
        }
        watcher.tellRank(this.etaOf(watcher), nowMs);
        if (++pushes === section.pushesAPass) return 0;
      }
      return dueInMs;
    };

    const firstBehind = line.findIndex(({ rank }) => rank > FRONT_RANKS);
    const front = firstBehind < 0 ? line.length : firstBehind;
    return Math.min(serve(this.front, 0, front), serve(this.back, front, line.length - front));
  }
}
