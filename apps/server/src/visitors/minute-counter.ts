const WINDOW_MS = 60_000;
const MAX_NAMES = 200_000;

export interface MinuteWindow {
  count: number;
  endsAtMs: number;
}

/** Counts by name, in windows of a minute that begin with each name's first event. Memory is bounded. */
export class MinuteCounter {
  private current = new Map<string, MinuteWindow>();
  private previous = new Map<string, MinuteWindow>();
  private rotatesAtMs = 0;

  /** The open window of `name`, whose count the caller changes. */
  windowOf(name: string, nowMs: number): MinuteWindow {
    if (nowMs >= this.rotatesAtMs || this.current.size >= MAX_NAMES) {
      [this.previous, this.current] = [this.current, new Map<string, MinuteWindow>()];
      this.rotatesAtMs = nowMs + WINDOW_MS;
    }
    let window = this.current.get(name) ?? this.previous.get(name);
    if (!window || window.endsAtMs <= nowMs) {
      this.current.set(name, (window = { count: 0, endsAtMs: nowMs + WINDOW_MS }));
    }
    return window;
  }
}
