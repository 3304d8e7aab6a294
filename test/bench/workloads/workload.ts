import type { Server } from '../contenders/contender.ts';
import type { HttpRequest } from '../load/http.request.ts';

/** What to send, and how to tell that the replies are right. Both checks throw on a wrong one. */
export interface Workload {
  requests: HttpRequest[];
  /** Sends one request of the same kind and checks its reply. Called again and again during the load. */
  sample(): Promise<void>;
  /** Checks the state that the load left, given how many of `requests` were answered. */
  verify?(answered: number): Promise<void>;
}

/** Brings a new queue of this name to the starting state. */
export type Prepare<Target extends Server> = (server: Target, queue: string) => Promise<Workload>;
