import type { Storage } from '../boot/storage.ts';
import type { Reading } from './worker-readings.ts';

/** Set in the environment of Fairline's own workers. */
export const WORKER_MARK = '_FAIRLINE_WORKER';

/** What a worker and the first process ask each other, and the answers. */
interface Questions {
  /** Asked by a worker, once it can hear the answer. */
  assignment: Assignment;
  /** Asked of a worker that has its assignment; answered once it listens or has failed to. */
  outcome: { failure?: string };
  /** Undefined until the worker serves. */
  ownMetrics: Reading | undefined;
  allMetrics: Reading;
}

export type Assignment = Pick<Storage, 'redis' | 'secrets' | 'adminToken'> & { port: number };

interface Message {
  id: number;
  question?: keyof Questions;
  answer?: unknown;
}

interface Peer {
  on(event: 'message', listener: (message: Message) => void): unknown;
  send(message: Message, sent: () => void): unknown;
}

/** Questions and answers between two processes. A question that the other side cannot answer stays open. */
export class Channel {
  private readonly open = new Map<number, (answer: unknown) => void>();
  private readonly answerers = new Map<string, () => unknown>();
  private nextId = 0;

  constructor(private readonly peer: Peer) {
    peer.on('message', (message) => void this.receive(message));
  }

  ask<Name extends keyof Questions>(question: Name): Promise<Questions[Name]> {
    return new Promise((resolve) => {
      const id = this.nextId++;
      this.open.set(id, resolve as (answer: unknown) => void);
      this.send({ id, question });
    });
  }

  answer<Name extends keyof Questions>(
    question: Name,
    answerer: () => Questions[Name] | Promise<Questions[Name]>,
  ): void {
    this.answerers.set(question, answerer);
  }

  private async receive({ id, question, answer }: Message): Promise<void> {
    if (question) return this.send({ id, answer: await this.answerers.get(question)?.() });
    this.open.get(id)?.(answer);
    this.open.delete(id);
  }

  /** Sending fails only when the peer has died, which is dealt with where its exit is seen. */
  private send(message: Message): void {
    this.peer.send(message, () => undefined);
  }
}
