import type { HttpRequest } from '../load/http.request.ts';

export interface Launch {
  redisUrl: string;
  env: Record<string, string>;
}

/** A running process under test. */
export interface Server {
  url: string;
  pid: number;
  stop(): Promise<void>;
}

/** What a workload needs of a ticket. Only Fairline has tokens. */
export interface Place {
  id: string;
  rank: number;
  token?: string;
}

/** A server that keeps queues. */
export interface Room extends Server {
  /** Creates a queue with this many people waiting, and gives their places in order. */
  fill(queue: string, waiting: number): Promise<Place[]>;
  countWaiting(queue: string): Promise<number>;
  joinRequest(queue: string): HttpRequest;
  readRequest(queue: string, place: Place): HttpRequest;
}

const FILL_STEP = 1_000;

/** Fills a queue in steps no larger than a bulk join, handing each step the ranks that it is to take. */
export async function fillInSteps(
  waiting: number,
  add: (ranks: number[]) => Promise<Place[]>,
): Promise<Place[]> {
  const places: Place[] = [];
  for (let ahead = 0; ahead < waiting; ahead += FILL_STEP) {
    const length = Math.min(FILL_STEP, waiting - ahead);
    places.push(...(await add(Array.from({ length }, (_, index) => ahead + index + 1))));
  }
  return places;
}
