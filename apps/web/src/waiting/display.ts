import { h, hydrate, render } from 'preact';
import { describe, type PageState, WaitingPage } from '#waiting-page';

/** Takes over the page that the server drew, and keeps it and the tab's title true to the state. */
export class Display {
  state: PageState;
  /** When the queue's summary arrived, by a clock that nobody can set. */
  private queueSeenAtMs = performance.now();
  private nextTick: number | undefined;

  constructor(state: PageState) {
    this.state = state;
    hydrate(h(WaitingPage, { state, screen: describe(state) }), document.body);
    const redraw = (): void => this.update({});
    addEventListener('hashchange', redraw);
    document.addEventListener('visibilitychange', redraw);
    redraw();
  }

  update(change: Partial<PageState>): void {
    if (change.queue && change.queue !== this.state.queue) this.queueSeenAtMs = performance.now();
    this.state = { ...this.state, ...change, fragment: location.hash };
    this.state.startRank = Math.max(this.state.startRank ?? 0, this.state.ticket?.rank ?? 0);
    this.draw();
  }

  private draw(): void {
    const elapsedMs = performance.now() - this.queueSeenAtMs;
    const seconds = Math.floor(elapsedMs / 1000);
    const { queue } = this.state;
    const state = queue?.opensInSeconds
      ? { ...this.state, queue: { ...queue, opensInSeconds: queue.opensInSeconds - seconds } }
      : this.state;
    const screen = describe(state);
    render(h(WaitingPage, { state, screen }), document.body);

    const calling = document.hidden && (screen.name === 'admitted' || screen.name === 'away');
    document.title = calling ? `${seconds % 2 ? '🟢' : '🔔'} ${screen.tabTitle}` : screen.tabTitle;
    clearTimeout(this.nextTick);
    if (calling || screen.countdown)
      this.nextTick = window.setTimeout(() => this.draw(), 1000 - (elapsedMs % 1000));
  }
}
