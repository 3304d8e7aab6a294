import type { LineChange, Place } from '#queue';

export interface Ranked {
  place: Place;
  rank: number;
  /** Set by the owner to have it dropped from the line. */
  gone: boolean;
}

type Move = Extract<LineChange, { delta: number }>;

/** One process's watchers of a queue, in the order of the line, with ranks that follow the change feed. */
export class WatchedLine<W extends Ranked> {
  watchers: W[] = [];
  private lanes: readonly string[] = [];

  /** Each watcher's rank must be the one at the last change applied. */
  add(watchers: W[], lanes: readonly string[]): void {
    this.lanes = lanes;
    const line = this.watchers;
    let end = line.length;
    const arrivals = watchers
      .toSorted((a, b) => this.compare(a.place, b.place))
      .map((watcher) => ({
        watcher,
        ahead: this.countWhile((other) => this.compare(other, watcher.place) <= 0),
      }));
    // Merged from the back, so that each watcher moves once and only the new ones are compared.
    let free = line.push(...watchers);
    for (const { watcher, ahead } of arrivals.reverse()) {
      while (end > ahead) line[--free] = line[--end] as W;
      line[--free] = watcher;
    }
  }

  /** Empties the line and returns who was in it, the front first. */
  takeAll(): W[] {
    return this.watchers.splice(0).filter(({ gone }) => !gone);
  }

  /** Moves ranks, and takes out and returns the watchers whose own tickets moved. One pass serves all moves. */
  apply(moves: Move[]): W[] {
    const { watchers } = this;
    const deltas = new Int32Array(watchers.length + 1);
    const displacements = new Int32Array(watchers.length + 1);
    for (const { kind, place, delta } of moves) {
      const first = kind === 'front' ? { lane: place.lane, score: -Infinity, key: '' } : place;
      const from = this.countWhile((other) => this.compare(other, first) < 0);
      const behind = this.countWhile((other) => this.compare(other, place) <= 0);
      (deltas[behind] as number) += delta;
      (displacements[from] as number)++;
      (displacements[behind] as number)--;
    }
    const displaced: W[] = [];
    let [delta, displacing] = [0, 0];
    this.watchers = watchers.filter((watcher, i) => {
      watcher.rank += delta += deltas[i] as number;
      displacing += displacements[i] as number;
      if (displacing > 0 && !watcher.gone) displaced.push(watcher);
      return displacing === 0 && !watcher.gone;
    });
    return displaced;
  }

  private compare(a: Place, b: Place): number {
    if (a.lane !== b.lane) return this.lanes.indexOf(a.lane) - this.lanes.indexOf(b.lane);
    return a.score - b.score || (a.key < b.key ? -1 : Number(a.key > b.key));
  }

  private countWhile(holds: (place: Place) => boolean): number {
    let [low, high] = [0, this.watchers.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (holds((this.watchers[middle] as W).place)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
