import type { QueueApi } from '../../support/api.ts';
import { watch, type Watcher } from '../../support/watcher.ts';
import { eventually } from '../eventually.ts';
import { at } from '../sequences.ts';
import { LineModel, type Place } from './line.model.ts';

/** One run of the property: a real queue behind several replicas, its watchers, and the model beside them. */
export class World {
  readonly model = new LineModel();
  readonly #replicas: QueueApi[];
  readonly #watchers = new Map<Watcher, Place>();

  constructor(replicas: QueueApi[]) {
    this.#replicas = replicas;
  }

  via(choice: number): QueueApi {
    return at(this.#replicas, choice % this.#replicas.length);
  }

  /** Mostly a live place, since ended ones soon outnumber them. */
  pick(choice: number): Place {
    const live = this.model.places.filter(({ state }) => state === 'waiting' || state === 'admitted');
    const pool = choice % 5 === 0 || live.length === 0 ? this.model.places : live;
    return at(pool, Math.floor(choice / 5) % pool.length);
  }

  async watch(place: Place, choice: number): Promise<Watcher> {
    const queue = this.via(choice);
    const watcher = await watch(queue, { queue: queue.name, token: place.token });
    this.#watchers.set(watcher, place);
    return watcher;
  }

  async expectCounts(choice: number): Promise<void> {
    const expected = { joined: this.model.places.length, counts: this.model.counts() };
    expect(await this.via(choice).describe()).toMatchObject(expected);
  }

  async expectLine(choice: number): Promise<void> {
    const expected = this.model.waiting().map((place) => this.model.view(place));
    expect(await this.via(choice).list('waiting', 7)).toMatchObject(expected);
  }

  async expectWatchers(): Promise<void> {
    const watched = [...this.#watchers];
    await eventually(() => {
      const shown = watched.map(([watcher, { id }]) => ({ id, ...watcher.shown }));
      expect(shown).toEqual(watched.map(([, place]) => this.model.view(place)));
    }, 4000);
    for (const [watcher, { id, ranksHeld }] of watched) {
      const pushed = [...watcher.tickets, ...watcher.ranks];
      const neverHeld = pushed.filter(({ rank }) => rank !== null && !ranksHeld.has(rank));
      expect({ id, neverHeld }).toEqual({ id, neverHeld: [] });
    }
  }

  close(): void {
    for (const watcher of this.#watchers.keys()) watcher.close();
  }
}
