import { randomInt } from 'node:crypto';
import type { Line } from '../line.ts';
import type { Load } from '../load/wrk.load.ts';

/** What to send in one round, and how to tell that the replies are right. Both checks throw on a wrong one. */
export interface Workload extends Load {
  /** Where the rate counts tickets and not requests. */
  ticketsPerRequest?: number;
  /** Sends one request of the same kind and checks its reply. Called again and again during the load. */
  sample(): Promise<void>;
  /** Checks the state that the load left, given how many of `requests` were answered, and restores the depth. */
  finish?(answered: number): Promise<void>;
}

export type Lines = [Line, ...Line[]];

/** Gets one round of about this length ready. */
export type Prepare = (lines: Lines, seconds: number) => Promise<Workload> | Workload;

export function anyOf<Item>(items: Item[]): Item {
  return items[randomInt(items.length)] as Item;
}

/** For a load that changes nothing: all its rounds on the same lines share one preparation. */
export function reused(prepare: Prepare): Prepare {
  const prepared = new WeakMap<Lines, Workload>();
  return async (lines, seconds) => {
    const workload = prepared.get(lines) ?? (await prepare(lines, seconds));
    prepared.set(lines, workload);
    return workload;
  };
}
