import type { QueueSettings } from '#protocol';
import type { QueueStore } from '#queue';
import type { QueueApi } from '../../support/api.ts';
import { watch, type Watcher } from '../../support/watcher.ts';
import { eventually } from '../eventually.ts';
import { at, inArrivalOrder } from '../sequences.ts';
import { LineModel, type Place, TIMES } from './line.model.ts';

/** Does one thing to the real queue and to the model, and compares the replies. */
export interface Step {
  run(world: World): Promise<void>;
  toString(): string;
}

/** What the test reaches past the API. */
export interface Backstage {
  store: QueueStore;
  setClock: (unixMs: number) => Promise<void>;
}

/** One run of the property: a real queue behind several replicas, its watchers, and the model beside them. */
export class World {
  readonly model = new LineModel();
  readonly #replicas: QueueApi[];
  readonly #backstage: Backstage;
  readonly #name: string;
  readonly #watchers = new Map<Watcher, Place>();

  constructor(replicas: QueueApi[], backstage: Backstage) {
    this.#replicas = replicas;
    this.#backstage = backstage;
    this.#name = at(replicas, 0).name;
  }

  async start(): Promise<void> {
    await this.setClock(Date.parse('2027-03-01T09:00:00Z') / 1000);
    await this.via(0).create({ ...TIMES, retentionSeconds: null, joinsPerMinutePerIp: null });
    this.model.seed = await this.secretSeed();
  }

  async play(steps: Step[]): Promise<void> {
    for (const [index, step] of steps.entries()) {
      await step.run(this);
      await this.settle();
      await this.expectCounts(index);
    }
  }

  async fill(count: number): Promise<void> {
    for (const ticket of await this.via(0).fill(count)) this.model.add(ticket);
    this.model.admitNewcomers(count, false);
    await this.settle();
  }

  async setClock(seconds: number): Promise<void> {
    await this.#backstage.setClock(seconds * 1000);
    this.model.now = seconds;
  }

  async secretSeed(): Promise<string> {
    return (await this.#backstage.store.loadConfig(this.#name)).seed;
  }

  async update(choice: number, settings: Partial<QueueSettings>): Promise<void> {
    expect(await this.via(choice).update(settings)).toMatchObject({ settings });
  }

  async setPaused(choice: number, paused: boolean): Promise<void> {
    await this.update(choice, { status: paused ? 'paused' : 'open' });
    this.model.paused = paused;
  }

  /** Runs the upkeep beside the replicas' own, whose timers know nothing of the test's clock. */
  async settle(): Promise<void> {
    while ((await this.#backstage.store.queues.upkeep(this.#name)).dueInMs === 0);
    this.model.settle();
  }

  /** After a read or a handshake. Its mark of presence is written in the background, and must land before time moves. */
  async noteSeen(place: Place): Promise<void> {
    if (place.state !== 'waiting' || place.since === this.model.now) return;
    await eventually(async () => {
      expect(await this.#backstage.store.admin.get(this.#name, place.id)).toMatchObject({ unseenMs: 0 });
    });
    this.model.see(place);
  }

  via(choice: number): QueueApi {
    return at(this.#replicas, choice % this.#replicas.length);
  }

  /** Mostly a live place, since ended ones soon outnumber them. */
  pick(choice: number): Place {
    const live = this.model.inState('waiting', 'admitted', 'away');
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
    for (const state of ['away', 'admitted'] as const) {
      const listed = inArrivalOrder(await this.via(choice).list(state, 7));
      expect(listed).toMatchObject(this.model.inState(state).map((place) => this.model.view(place)));
    }
  }

  async expectWatchers(): Promise<void> {
    const watched = [...this.#watchers];
    await eventually(() => {
      const shown = watched.map(([watcher, { id, lane }]) => ({ id, lane, ...watcher.shown }));
      expect(shown).toEqual(watched.map(([, place]) => this.model.view(place)));
    }, 4000);
    for (const [watcher, { id, ranksHeld }] of watched) {
      const pushed = [...watcher.tickets, ...watcher.ranks];
      const neverHeld = pushed.filter(({ rank }) => rank !== null && !ranksHeld.has(rank));
      expect({ id, neverHeld }).toEqual({ id, neverHeld: [] });
    }
  }

  async close(): Promise<void> {
    for (const watcher of this.#watchers.keys()) watcher.close();
    await this.via(0).destroy();
  }
}
