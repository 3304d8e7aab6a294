import type { QueueSummary, RankUpdate, Ticket } from '#protocol';
import type { Place, StoredTicket } from '#queue';
import type { Ranked } from './watched-line.ts';

/** The far end of a watcher. */
export interface Audience {
  ticket(ticket: Ticket): void;
  rank(update: RankUpdate): void;
  queue(summary: QueueSummary): void;
  /** Whether earlier pushes are still unsent. */
  isBehind(): boolean;
  /** Ends the connection in a way that makes the client reconnect, and so learn why. */
  drop(): void;
}

function stateOf({ state, rank, sinceMs, dueMs, note }: StoredTicket): string {
  return state === 'waiting' ? (rank === null ? 'unranked' : state) : [state, sinceMs, dueMs, note].join();
}

/** One socket's view of one ticket: what it has been told, and what is true. */
export class Watcher implements Ranked {
  readonly audience: Audience;
  readonly nonce: string;
  place: Place;
  rank = 0;
  gone = false;
  toldRank: number | null = null;
  toldEta: number | null = null;
  toldAtMs = -Infinity;
  toldQueue = false;
  private toldState = '';

  constructor(audience: Audience, { lane, score, key, nonce }: StoredTicket) {
    this.audience = audience;
    this.nonce = nonce;
    this.place = { lane, score, key };
  }

  /** Takes a fresh reading, and pushes the ticket if its state is news. */
  see(stored: StoredTicket, present: (stored: StoredTicket) => Ticket): void {
    const { lane, score, key, rank } = stored;
    this.place = { lane, score, key };
    this.rank = rank ?? 0;
    const state = stateOf(stored);
    if (state === this.toldState) return;
    this.toldState = state;
    const ticket = present(stored);
    [this.toldRank, this.toldEta] = [rank, ticket.etaSeconds];
    this.audience.ticket(ticket);
  }

  /** Whether the rank has changed, or the estimate has by enough to notice. */
  hasNews(etaOf: (watcher: Watcher) => number | null): boolean {
    if (this.rank !== this.toldRank) return true;
    const { toldEta } = this;
    const etaSeconds = etaOf(this);
    if (etaSeconds === null || toldEta === null) return etaSeconds !== toldEta;
    return Math.abs(etaSeconds - toldEta) > Math.max(5, toldEta / 5);
  }

  tellRank(etaSeconds: number | null, nowMs: number): void {
    this.toldEta = etaSeconds;
    this.toldRank = this.rank;
    this.toldAtMs = nowMs;
    this.audience.rank({ rank: this.rank, etaSeconds });
  }
}
