import { type View, watchTicket } from '#client';
import { hasEnded, type JoinedTicket, type Ticket } from '#protocol';
import { until } from '../support/wait.ts';
import type { Exchange } from './history.ts';

export const PUSHED_WITHIN_MS = 5000;
/** The client backs off for up to 30 s between tries. */
const RECONNECTED_WITHIN_MS = 45_000;

interface Screen {
  id: string;
  shows: string;
  changedMs: number;
  /** When its present socket connected; undefined while it has none. */
  liveMs: number | undefined;
  stop: () => void;
}

export interface Settling {
  /** Until the last dropped socket was back. */
  reconnectedMs: number;
  /** Until the last screen was right, from the recovery or from that screen's reconnection. */
  exactMs: number;
  wrong: string[];
}

function standing(ticket: Ticket | null | undefined): string {
  if (!ticket) return 'unknown';
  return hasEnded(ticket.state) ? 'ended' : ticket.state === 'waiting' ? `rank ${ticket.rank}` : ticket.state;
}

/** Visitors who watch their tickets through the real client. */
export class Audience {
  /** How many times a socket was lost. */
  drops = 0;
  private readonly screens: Screen[] = [];
  private readonly url: string;
  private readonly history: Exchange[];

  constructor(url: string, history: Exchange[]) {
    this.url = url;
    this.history = history;
  }

  get size(): number {
    return this.screens.length;
  }

  watch(joined: JoinedTicket): void {
    const { id, queue, token } = joined;
    let lastPass: string | undefined;
    const show = ({ ticket, connection }: View): void => {
      const atMs = performance.now();
      if (standing(ticket) !== screen.shows) [screen.shows, screen.changedMs] = [standing(ticket), atMs];
      if (connection === 'reconnecting' && screen.liveMs !== undefined) this.drops++;
      screen.liveMs = connection === 'live' || connection === 'idle' ? (screen.liveMs ?? atMs) : undefined;
      if (!ticket?.pass || ticket.pass === lastPass) return;
      lastPass = ticket.pass;
      this.history.push({
        action: 'watch',
        queue,
        subject: id,
        sentMs: NaN,
        answeredMs: atMs,
        status: 200,
        tickets: [ticket],
      });
    };
    const stop = watchTicket({ url: this.url, queue, token, ticket: joined }, show);
    const screen: Screen = { id, shows: '', changedMs: 0, liveMs: undefined, stop };
    this.screens.push(screen);
  }

  /** A screen whose ticket was lost never connects again. */
  async connected(): Promise<void> {
    await until(
      () => this.screens.every(({ liveMs, shows }) => liveMs !== undefined || shows === 'unknown'),
      RECONNECTED_WITHIN_MS,
    );
  }

  /** Waits until every screen agrees with a line that has stopped moving. */
  async settle(recoveredMs: number, readTruth: () => Promise<Ticket[]>): Promise<Settling> {
    await this.connected();
    let wrong = ['the line could not be read'];
    await until(async () => {
      const truth = new Map((await readTruth()).map((ticket) => [ticket.id, standing(ticket)]));
      wrong = this.screens
        .filter(({ id, shows }) => shows !== (truth.get(id) ?? 'unknown'))
        .map(({ id, shows }) => `${id} shows ${shows}, and is ${truth.get(id)}`);
      return wrong.length === 0;
    }, PUSHED_WITHIN_MS).catch(() => undefined);
    const longest = (ms: (screen: Screen) => number): number => Math.max(0, ...this.screens.map(ms));
    return {
      wrong,
      reconnectedMs: longest(({ liveMs = 0 }) => liveMs - recoveredMs),
      exactMs: longest(({ liveMs = 0, changedMs }) => changedMs - Math.max(liveMs, recoveredMs)),
    };
  }

  stop(): void {
    for (const { stop } of this.screens) stop();
  }
}
