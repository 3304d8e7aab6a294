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
  token?: string;
}

export type RankedPlace = Place & { rank: number };

/** The most tickets that one bulk join or drain takes. */
export const MAX_STEP = 1_000;

/** A server that keeps queues. */
export interface Room extends Server {
  create(queue: string): Promise<void>;
  remove(queue: string): Promise<void>;
  /** Adds up to `MAX_STEP` visitors at the back, and gives their places in order. */
  add(queue: string, count: number): Promise<Place[]>;
  /** Takes up to `MAX_STEP` visitors off the front. */
  admit(queue: string, count: number): Promise<void>;
  countWaiting(queue: string): Promise<number>;
  joinRequest(queue: string): HttpRequest;
  readRequest(queue: string, place: Place): HttpRequest;
}

export async function inSteps(total: number, step: (count: number) => Promise<unknown>): Promise<void> {
  for (let left = total; left > 0; left -= MAX_STEP) await step(Math.min(left, MAX_STEP));
}
