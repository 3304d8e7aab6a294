import { Subject } from 'rxjs';
import { Refusal } from '#protocol';
import { GroupCommit } from '../flow/group-commit.ts';
import { refusalOf } from '../scripts/refusals.ts';
import type { Moment, ScriptRunner } from '../scripts/script-runner.ts';
import type { ActionName, Rows } from '../scripts/script-types.ts';
import type { Entrant } from './entrant.ts';
import { runOwnJoins } from './join-call.ts';
import { presenceSlackMs } from '../queues/queue-rules.ts';
import type { Presence } from './presence.ts';
import { decodeRows, type StoredTicket } from './ticket-record.ts';

/** What a genuine token says of the ticket that it was issued for. */
export interface Holder {
  incarnation: string;
  key: string;
  nonce: string;
}

interface HolderAction {
  name: ActionName;
  holder: Holder;
}

/** Requests that one process lets wait for Redis. Newcomers are turned away before holders are. */
const MAX_PENDING_JOINS = 8192;
const MAX_PENDING_HOLDERS = 32_768;

function ownedBy(holders: Holder[], result: Moment & { rows: Rows }): (StoredTicket | Refusal)[] {
  const { name, incarnation } = result.config;
  return decodeRows(result.rows, result).map((row, i) => {
    const holder = holders[i] as Holder;
    if (holder.incarnation !== incarnation) return refusalOf('other_queue', name);
    return row instanceof Refusal || row.nonce === holder.nonce ? row : refusalOf('ticket_not_found', name);
  });
}

/** What visitors do with their own tickets. Every call is group-committed. */
export class VisitorTickets {
  /** The size of each batch that goes to Redis. */
  readonly batches$ = new Subject<{ kind: 'join' | 'read' | 'act'; size: number }>();
  private readonly runner: ScriptRunner;
  private readonly joins: GroupCommit<Entrant, StoredTicket>;
  private readonly reads: GroupCommit<Holder, StoredTicket>;
  private readonly actions: GroupCommit<HolderAction, StoredTicket>;

  constructor(runner: ScriptRunner, presence: Presence) {
    this.runner = runner;
    this.joins = new GroupCommit(async (queue, entrants) => {
      this.batches$.next({ kind: 'join', size: entrants.length });
      const result = await runOwnJoins(runner, queue, entrants);
      return decodeRows(result.rows, result);
    }, MAX_PENDING_JOINS);

    this.reads = new GroupCommit(async (queue, holders) => {
      this.batches$.next({ kind: 'read', size: holders.length });
      const result = await runner.run('read', queue, () => ({ keys: holders.map(({ key }) => key) }));
      const tickets = ownedBy(holders, result);
      const slackMs = presenceSlackMs(result.config.settings);
      for (const ticket of tickets) {
        if (!(ticket instanceof Refusal) && ticket.state === 'waiting' && ticket.unseenMs >= slackMs)
          presence.note(queue, ticket.key);
      }
      return tickets;
    }, MAX_PENDING_HOLDERS);

    this.actions = new GroupCommit(async (queue, requests) => {
      this.batches$.next({ kind: 'act', size: requests.length });
      const actions = requests.map(({ name, holder }) => ({ name, key: holder.key, nonce: holder.nonce }));
      const holders = requests.map(({ holder }) => holder);
      return ownedBy(holders, await runner.run('act', queue, () => ({ actions })));
    }, MAX_PENDING_HOLDERS);
  }

  join(queue: string, entrant: Entrant): Promise<StoredTicket> {
    return this.joins.submit(queue, entrant);
  }

  /**
   * Reads as the holder showing: it claims an admission, or returns an away ticket, before it answers.
   * An admission yields a pass, so where Redis has replicas it is read as a write is, and confirmed.
   */
  async read(queue: string, holder: Holder): Promise<StoredTicket> {
    const ticket = await this.peek(queue, holder);
    const mustShow =
      ticket.state === 'away' ||
      (ticket.state === 'admitted' && (ticket.unclaimed || this.runner.isReplicated(ticket.config)));
    return mustShow ? this.actions.submit(queue, { name: 'show', holder }) : ticket;
  }

  /** Reads, and counts only as presence. */
  peek(queue: string, holder: Holder): Promise<StoredTicket> {
    return this.reads.submit(queue, holder);
  }

  /** Extends the visit. The ticket comes back `refused` unless it is admitted. */
  renew(queue: string, holder: Holder): Promise<StoredTicket> {
    return this.actions.submit(queue, { name: 'renew', holder });
  }

  /** Ends a visit, and leaves a ticket that is not admitted as it is. */
  finish(queue: string, holder: Holder): Promise<StoredTicket> {
    return this.actions.submit(queue, { name: 'finish', holder });
  }

  /** Gives up waiting, or finishes the visit. */
  leave(queue: string, holder: Holder): Promise<StoredTicket> {
    return this.actions.submit(queue, { name: 'leave', holder });
  }
}
