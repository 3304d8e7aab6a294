import { createClient, type FairlineClient, type PlaceStorage, type View } from '#client';
import type { Stage } from '../support/stage.ts';
import { until } from '../support/wait.ts';

export interface Visitor extends FairlineClient {
  views: View[];
  /** Waits until the latest view matches. */
  sees(expected: object): Promise<void>;
}

const stops: (() => void)[] = [];

afterEach(() => {
  for (const stop of stops.splice(0)) stop();
});

export function mapStorage(items = new Map<string, string>()): PlaceStorage {
  return { getItem: (name) => items.get(name), setItem: (name, value) => void items.set(name, value) };
}

/** A client behind the stage's proxy, watched until the test ends. */
export function visitor({ proxy, queue }: Stage, storage?: PlaceStorage): Visitor {
  const client = createClient({ url: proxy.url, queue: queue.name, storage });
  const views: View[] = [];
  stops.push(client.watch((view) => views.push(view)));
  const sees = async (expected: object): Promise<void> => {
    await until(() => {
      expect(views.at(-1)).toMatchObject(expected);
      return true;
    }, 40_000);
  };
  return { ...client, views, sees };
}
