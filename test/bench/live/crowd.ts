import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';

/** Below the 20,000 files that a process may open, and the 75% of them that Fairline gives to sockets. */
export const SOCKETS_A_PROCESS = 12_000;

/** A socket to open. Its place is its ticket's rank before the line has moved. */
export interface Seat {
  place: number;
  token: string;
}

/** All that has happened to a line: how many were drained, and the places, further back, that left. */
export interface Moves {
  drained: number;
  left: number[];
}

/** What the sockets have heard since they last settled. */
export interface Arrivals {
  lastMs: number;
  pushes: number;
  /** Each distance from a place to a rank pushed for it. */
  advances: number[];
  admissions: [place: number, atMs: number][];
}

export type Command =
  | { name: 'connect'; url: string; queue: string; seats: Seat[] }
  | { name: 'settle'; moves: Moves }
  | { name: 'close' };

/** One clock for all processes. */
export function nowMs(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

let subnets = 0;

/** Load processes, each with loopback source addresses of its own. */
export class Crowd {
  private readonly children: ChildProcess[];
  private readonly failure = Promise.withResolvers<never>();

  constructor(sockets: number) {
    this.children = Array.from({ length: Math.ceil(sockets / SOCKETS_A_PROCESS) }, () =>
      fork(new URL('crowd.process.ts', import.meta.url), [String(++subnets)]).on('exit', () =>
        this.failure.reject(new Error('A load process ended')),
      ),
    );
    this.failure.promise.catch(() => undefined);
  }

  async connect(url: string, queue: string, all: Seat[]): Promise<void> {
    await this.ask((index) => {
      const seats = all.filter((_, i) => i % this.children.length === index);
      return { name: 'connect', url, queue, seats };
    });
  }

  /** Waits until every socket has been told its exact rank, or that it has none. */
  async settle(moves: Moves): Promise<Arrivals> {
    const parts = await this.ask(() => ({ name: 'settle', moves }));
    return {
      lastMs: Math.max(...parts.map(({ lastMs }) => lastMs)),
      pushes: parts.reduce((sum, { pushes }) => sum + pushes, 0),
      advances: parts.flatMap(({ advances }) => advances),
      admissions: parts.flatMap(({ admissions }) => admissions),
    };
  }

  async close(): Promise<void> {
    await this.ask(() => ({ name: 'close' }));
  }

  [Symbol.dispose](): void {
    for (const child of this.children) child.kill('SIGKILL');
  }

  private ask(commandFor: (index: number) => Command): Promise<Arrivals[]> {
    const replies = this.children.map(async (child, index) => {
      child.send(commandFor(index));
      const [{ reply }] = (await once(child, 'message')) as [{ reply: Arrivals }];
      return reply;
    });
    return Promise.race([Promise.all(replies), this.failure.promise]);
  }
}
