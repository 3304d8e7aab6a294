import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../support/wait.ts';

const STATUS_LINE = /HTTP\/1\.1 (\d{3})/g;
const STATUS_LINE_LENGTH = 'HTTP/1.1 200'.length;

export interface Tally {
  offered: number;
  /** The rest found every connection waiting for a reply. */
  sent: number;
  /** How long each reply took from when its request was due, by status. */
  replyMs: Record<string, number[]>;
}

interface Line {
  socket: Socket;
  awaited: { dueMs: number; tally: Tally }[];
}

function newTally(): Tally {
  return { offered: 0, sent: 0, replyMs: {} };
}

/** Sends requests over a fixed number of connections, each replaced if the server closes it. */
export class Crowd {
  /** Those that can take a request, longest unused first. */
  readonly #free = new Set<Line>();
  readonly #lines = new Set<Line>();
  readonly #port: number;
  readonly #requests: string[];
  readonly #pipelines: boolean;
  #next = 0;
  #closed = false;
  #onFree: (() => void) | undefined;

  constructor(port: number, requests: string[], pipelines = false) {
    this.#port = port;
    this.#requests = requests;
    this.#pipelines = pipelines;
  }

  get isAnswered(): boolean {
    return this.#lines.values().every(({ awaited }) => awaited.length === 0);
  }

  /** Each connection is used once, since the server soon closes one that has sent nothing. */
  async connect(count: number): Promise<this> {
    for (let i = 0; i < count; i++) {
      await once(this.#open(), 'connect');
    }
    for (const { socket, awaited } of this.#lines) {
      awaited.push({ dueMs: 0, tally: newTally() });
      socket.write('GET /healthz HTTP/1.1\r\nhost: fairline.test\r\n\r\n');
    }
    await until(() => this.isAnswered);
    return this;
  }

  /** An open loop: requests fall due at a fixed rate, whatever becomes of earlier ones. */
  async offer(perSecond: number, seconds: number): Promise<Tally> {
    const tally = newTally();
    const startedMs = performance.now();
    const total = Math.round(perSecond * seconds);
    while (tally.offered < total) {
      await sleep(1);
      const due = Math.min(total, ((performance.now() - startedMs) * perSecond) / 1000);
      while (tally.offered < due) this.#send(tally, startedMs + (tally.offered * 1000) / perSecond);
    }
    return tally;
  }

  /** A closed loop: each connection sends again as soon as it is answered. */
  async saturate(seconds: number): Promise<Tally> {
    const tally = newTally();
    this.#onFree = () => this.#send(tally, performance.now());
    while (this.#free.size > 0) this.#onFree();
    await sleep(seconds * 1000);
    this.#onFree = undefined;
    return tally;
  }

  close(): void {
    this.#closed = true;
    for (const { socket } of this.#lines) socket.destroy();
  }

  #send(tally: Tally, dueMs: number): void {
    tally.offered++;
    const [line] = this.#free;
    if (!line) return;
    this.#free.delete(line);
    if (this.#pipelines) this.#free.add(line);
    tally.sent++;
    line.awaited.push({ dueMs, tally });
    line.socket.write(this.#requests[this.#next++ % this.#requests.length] as string);
  }

  #open(): Socket {
    const socket = connect({ port: this.#port, host: '127.0.0.1', noDelay: true });
    const line: Line = { socket, awaited: [] };
    this.#lines.add(line);
    let tail = '';
    return socket
      .setEncoding('latin1')
      .on('connect', () => this.#free.add(line))
      .on('data', (chunk: string) => {
        const text = tail + chunk;
        tail = text.slice(1 - STATUS_LINE_LENGTH);
        for (const [, status] of text.matchAll(STATUS_LINE)) this.#count(line, status as string);
      })
      .on('error', () => undefined)
      .on('close', () => {
        this.#lines.delete(line);
        this.#free.delete(line);
        setTimeout(() => this.#closed || this.#open(), 10);
      });
  }

  #count(line: Line, status: string): void {
    const request = line.awaited.shift();
    // The server's 408 to a replacement that was never used answers nothing.
    if (!request) return;
    const { dueMs, tally } = request;
    (tally.replyMs[status] ??= []).push(performance.now() - dueMs);
    this.#free.add(line);
    this.#onFree?.();
  }
}
