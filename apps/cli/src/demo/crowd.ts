import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type JoinedTicket, PASS_HEADER, type Ticket } from '#protocol';
import { RECORDS } from './shop.pages.ts';

const IMPATIENT_SHARE = 0.2;

export interface CrowdOptions {
  queueUrl: string;
  shopUrl: string;
  size: number;
  signal: AbortSignal;
}

function between(min: number, max: number): number {
  return min + Math.random() * (max - min);
}

/** One person after another, each using the public API and the shop as a single-page app would. */
class Shopper {
  constructor(private readonly options: CrowdOptions) {}

  join(): Promise<JoinedTicket> {
    return this.ask('POST', '/tickets');
  }

  async keepComing(first: JoinedTicket): Promise<void> {
    let next: JoinedTicket | undefined = first;
    while (!this.options.signal.aborted) {
      try {
        await this.visit(next ?? (await this.join()));
      } catch {
        // Someone trying the admin API may close the queue or delete it. The crowd then comes back later.
        await this.pause(2).catch(() => undefined);
      }
      next = undefined;
    }
  }

  private async visit(joined: JoinedTicket): Promise<void> {
    const givesUpAtMs = Math.random() < IMPATIENT_SHARE ? Date.now() + between(2000, 10_000) : Infinity;
    let ticket: Ticket = joined;
    while (ticket.state === 'waiting') {
      await this.pause(ticket.pollAfterSeconds * between(0.5, 1));
      ticket = await this.ask(Date.now() < givesUpAtMs ? 'GET' : 'DELETE', '/ticket', joined.token);
    }
    if (!ticket.pass) return;
    const { shopUrl } = this.options;
    const headers = { [PASS_HEADER]: ticket.pass };
    await this.send(shopUrl, { headers });
    await this.pause(between(1.5, 5.5));
    await this.send(`${shopUrl}/buy/${Math.floor(between(0, RECORDS.length))}`, { method: 'POST', headers });
  }

  private async ask(method: string, path: string, token?: string): Promise<JoinedTicket> {
    const headers = token ? { authorization: `Bearer ${token}` } : undefined;
    return JSON.parse(await this.send(this.options.queueUrl + path, { method, headers })) as JoinedTicket;
  }

  private async send(url: string, init: RequestInit): Promise<string> {
    const response = await fetch(url, init);
    const text = await response.text();
    if (!response.ok) throw new Error(`${url} answered ${response.status}: ${text}`);
    return text;
  }

  private pause(seconds: number): Promise<void> {
    return sleep(seconds * 1000, undefined, { signal: this.options.signal });
  }
}

/** Resolves once everyone has joined. Whoever leaves is replaced, so the wait stays the same until `signal` ends it. */
export async function runCrowd(options: CrowdOptions): Promise<void> {
  setMaxListeners(0, options.signal);
  const shopper = new Shopper(options);
  const tickets = await Promise.all(Array.from({ length: options.size }, () => shopper.join()));
  for (const ticket of tickets) void shopper.keepComing(ticket);
}
