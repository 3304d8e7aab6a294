import { RecentMap } from '../flow/recent-map.ts';

const WINDOW_MS = 60_000;

export interface MinuteWindow {
  count: number;
  endsAtMs: number;
}

/** Counts by name, in windows of a minute that begin with each name's first event. Memory is bounded. */
export class MinuteCounter {
  private readonly windows = new RecentMap<MinuteWindow>(100_000);

  /** The open window of `name`, whose count the caller changes. */
  windowOf(name: string, nowMs: number): MinuteWindow {
    const window = this.windows.get(name);
    return window && nowMs < window.endsAtMs
      ? window
      : this.windows.set(name, { count: 0, endsAtMs: nowMs + WINDOW_MS });
  }
}
