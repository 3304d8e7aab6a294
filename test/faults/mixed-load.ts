import { setTimeout as sleep } from 'node:timers/promises';
import type { JoinedTicket } from '#protocol';
import { SeededRandom } from '../bench/estimate/seeded-random.ts';
import type { Audience } from './audience.ts';
import type { Exchange } from './history.ts';
import type { Recorder, Request } from './recorder.ts';

/** Only drains admit to the first; the second admits by itself, up to its capacity. */
export const QUEUES = ['desk', 'sale'] as const;
export const CAPACITY = 20;
const WATCHING_SHARE = 0.05;

interface Visitor {
  ticket: JoinedTicket;
  /** Undefined for one whom an admin added. */
  key: string | undefined;
  /** A visitor does one thing at a time: a join that overtook their leave would rightly get a new ticket. */
  isBusy: boolean;
}

function pick<T>(items: readonly T[], random: SeededRandom): T | undefined {
  return items[Math.floor(random.uniform() * items.length)];
}

/** Visitors and admins at work. Each actor has one role, so that one which is refused holds up no other. */
export class MixedLoad {
  private readonly recorder: Recorder;
  private readonly audience: Audience;
  private readonly random: SeededRandom;
  /** Those who have not left, in their order of arrival. */
  private readonly visitors: Record<string, Visitor[]> = { desk: [], sale: [] };
  private actors: Promise<PromiseSettledResult<void>[]> = Promise.resolve([]);
  private isRunning = false;
  private keys = 0;

  constructor(recorder: Recorder, audience: Audience, seed: number) {
    this.recorder = recorder;
    this.audience = audience;
    this.random = new SeededRandom(seed);
  }

  start(): void {
    const roles: [actors: number, pauseMs: number, step: (random: SeededRandom) => Promise<unknown>][] = [
      [4, 40, (random) => this.join(random)],
      [
        1,
        200,
        (random) =>
          this.bulkJoin(pick(QUEUES, random) as string, 1 + Math.floor(random.uniform() * 8), random),
      ],
      [1, 80, (random) => this.drain(random)],
      [2, 30, (random) => this.withVisitor(random, 4, (visitor) => this.finish(visitor))],
      [1, 50, (random) => this.withVisitor(random, Infinity, (visitor) => this.leave(visitor))],
      [2, 40, (random) => this.withVisitor(random, Infinity, (visitor) => this.repeat(visitor))],
      [1, 20, (random) => this.withVisitor(random, Infinity, (visitor) => this.read(visitor))],
      [1, 20, (random) => this.withVisitor(random, 2 * CAPACITY, (visitor) => this.read(visitor))],
    ];
    this.isRunning = true;
    this.actors = Promise.allSettled(
      roles.flatMap(([length, pauseMs, step]) =>
        Array.from({ length }, async () => {
          const random = new SeededRandom(Math.floor(this.random.uniform() * 2 ** 31));
          while (this.isRunning) await step(random).then(() => sleep(random.uniform() * pauseMs));
        }),
      ),
    );
  }

  /** Resolves once every request that was begun has its answer. */
  async stop(): Promise<void> {
    this.isRunning = false;
    for (const actor of await this.actors) if (actor.status === 'rejected') throw actor.reason;
  }

  async bulkJoin(queue: string, length: number, random = this.random): Promise<JoinedTicket[]> {
    const json = { visitors: Array.from({ length }, () => ({})) };
    return this.welcome(await this.operate({ action: 'bulk', queue, json }, random), undefined);
  }

  drain(random = this.random, via?: string): Promise<Exchange> {
    return this.operate(
      { action: 'drain', queue: 'desk', json: { count: 1 + Math.floor(random.uniform() * 3) }, via },
      random,
    );
  }

  /** Reads every live ticket with its own token. */
  async readAll(): Promise<void> {
    const reading = Object.values(this.visitors).flat().values();
    const read = async (): Promise<void> => {
      for (const visitor of reading) await this.recorder.insist(this.requestOf('read', visitor));
    };
    await Promise.all(Array.from({ length: 32 }, read));
  }

  private keyed(): { key: string; subject: string } {
    const key = `key-${String(this.keys++).padStart(12, '0')}`;
    return { key, subject: key };
  }

  /** One admin request in four is sent again after its answer, as by a caller who never heard it. */
  private async operate(operation: Omit<Request, 'subject'>, random: SeededRandom): Promise<Exchange> {
    const request = { ...operation, ...this.keyed() };
    const answer = await this.recorder.insist(request);
    if (random.uniform() < 0.25) await this.recorder.insist(request);
    return answer;
  }

  private async join(random: SeededRandom): Promise<void> {
    const request = { action: 'join', queue: pick(QUEUES, random) as string, ...this.keyed() } as const;
    const [ticket] = this.welcome(await this.recorder.insist(request), request.key);
    if (random.uniform() < WATCHING_SHARE && ticket) this.audience.watch(ticket);
  }

  private welcome({ queue, tickets }: Exchange, key: string | undefined): JoinedTicket[] {
    const joined = tickets as JoinedTicket[];
    this.visitors[queue]?.push(...joined.map((ticket) => ({ ticket, key, isBusy: false })));
    return joined;
  }

  /** Acts as one of the first `depth` visitors of either queue. */
  private async withVisitor(
    random: SeededRandom,
    depth: number,
    act: (visitor: Visitor) => Promise<unknown>,
  ): Promise<void> {
    const visitor = pick(this.visitors[pick(QUEUES, random) as string]?.slice(0, depth) ?? [], random);
    if (!visitor || visitor.isBusy) return;
    visitor.isBusy = true;
    await act(visitor);
    visitor.isBusy = false;
  }

  private requestOf(action: 'read' | 'leave', { ticket: { id, queue, token } }: Visitor): Request {
    return { action, queue, subject: id, token };
  }

  private read(visitor: Visitor): Promise<Exchange> {
    return this.recorder.attempt(this.requestOf('read', visitor));
  }

  private async repeat({ ticket: { queue }, key }: Visitor): Promise<void> {
    if (key) await this.recorder.insist({ action: 'repeat', queue, subject: key, key });
  }

  private async finish(visitor: Visitor): Promise<void> {
    if ((await this.read(visitor)).tickets[0]?.pass) await this.leave(visitor);
  }

  private async leave(visitor: Visitor): Promise<void> {
    const others = this.visitors[visitor.ticket.queue] as Visitor[];
    others.splice(others.indexOf(visitor), 1);
    await this.recorder.insist(this.requestOf('leave', visitor));
  }
}
