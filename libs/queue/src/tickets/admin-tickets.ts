import { hash } from 'node:crypto';
import { Refusal, type TicketState } from '#protocol';
import { type QueueConfig, randomText } from '../queues/queue-config.ts';
import type { Moment, ScriptRunner } from '../scripts/script-runner.ts';
import { refusalOf } from '../scripts/refusals.ts';
import type { Operation, Rows } from '../scripts/script-types.ts';
import { type Entrant, saltedHash } from './entrant.ts';
import { runJoin } from './join-call.ts';
import { decodeCursor, encodeCursor } from './list-cursor.ts';
import { keyOfId } from './ticket-id.ts';
import { decodeRows, encodeText, type StoredTicket, ticketsIn } from './ticket-record.ts';

/** A repeat with the same key within an hour resumes the request, or gives its result again. */
export interface Repeatable {
  idempotencyKey?: string | undefined;
}

export interface AdminAction {
  name: 'remove' | 'admit' | 'requeue' | 'finish' | 'renew';
  /** The desk of an admission or the reason for a removal. */
  note?: string | null | undefined;
  /** How long a renewal holds the visit from now. */
  holdMs?: number;
}

export interface ListRequest {
  state: TicketState;
  limit: number;
  cursor?: string | undefined;
}

function operationOf(config: QueueConfig, key: string, request: unknown[]): Operation {
  return {
    id: btoa(saltedHash(config, 'o', key)).slice(0, 22),
    fingerprint: hash('sha256', JSON.stringify(request), 'base64url').slice(0, 22),
  };
}

function operationIfKeyed(
  config: QueueConfig,
  key: string | undefined,
  request: unknown[],
): Operation | undefined {
  return key === undefined ? undefined : operationOf(config, key, request);
}

/** An id of another queue, or no id at all, names the key that no ticket has. */
function keyOf(config: QueueConfig, id: string): string {
  return keyOfId(id, config.shard) ?? '';
}

function onlyTicket(result: Moment & { rows: Rows }): StoredTicket {
  const [row] = decodeRows(result.rows, result) as [StoredTicket | Refusal];
  if (row instanceof Refusal) throw row;
  return row;
}

/** What admins do with a queue's tickets. */
export class AdminTickets {
  private readonly runner: ScriptRunner;

  constructor(runner: ScriptRunner) {
    this.runner = runner;
  }

  /** All join or none does. */
  async join(
    queue: string,
    entrants: Entrant[],
    { idempotencyKey }: Repeatable = {},
  ): Promise<StoredTicket[]> {
    const result = await runJoin(this.runner, queue, entrants, (config) => ({
      together: true,
      operation: operationIfKeyed(config, idempotencyKey, ['join', entrants]),
    }));
    return ticketsIn(result);
  }

  async drain(
    queue: string,
    { count, desk, idempotencyKey }: Repeatable & { count: number; desk?: string | undefined },
  ): Promise<{ admitted: StoredTicket[]; waiting: number }> {
    const result = await this.runner.run('drain', queue, (config) => ({
      count,
      desk: encodeText(desk),
      operation: operationIfKeyed(config, idempotencyKey, ['drain', count, desk]),
    }));
    return { admitted: ticketsIn(result), waiting: result.waiting };
  }

  /** Admits or removes everyone who was waiting when it began, in bounded steps. */
  async empty(
    queue: string,
    request: Repeatable & { action: 'admit' | 'remove'; note?: string | undefined },
  ): Promise<{ count: number; waiting: number }> {
    const { action, note, idempotencyKey = randomText(16) } = request;
    let incarnation: string | undefined;
    for (;;) {
      const { count, done, waiting } = await this.runner.run('empty', queue, (config) => {
        if (incarnation && incarnation !== config.incarnation) {
          throw new Refusal('conflict', `Queue "${queue}" was deleted meanwhile.`);
        }
        return {
          action,
          note: encodeText(note),
          operation: operationOf(config, idempotencyKey, [action, note]),
        };
      });
      if (done) return { count, waiting };
      incarnation ??= this.runner.cachedConfig(queue)?.incarnation;
    }
  }

  async list(
    queue: string,
    { state, limit, cursor }: ListRequest,
  ): Promise<{ tickets: StoredTicket[]; nextCursor: string | null; beforeOpening: boolean }> {
    const after = cursor === undefined ? undefined : decodeCursor(state, cursor);
    const result = await this.runner.run('list', queue, () => ({ state, limit, after }));
    return {
      tickets: ticketsIn(result).filter((ticket) => ticket.state === state),
      nextCursor: result.last ? encodeCursor(state, result.last) : null,
      beforeOpening: result.beforeOpening,
    };
  }

  async get(queue: string, id: string): Promise<StoredTicket> {
    return onlyTicket(await this.runner.run('read', queue, (config) => ({ keys: [keyOf(config, id)] })));
  }

  async act(queue: string, id: string, { name, note, holdMs }: AdminAction): Promise<StoredTicket> {
    const result = await this.runner.run('act', queue, (config) => ({
      actions: [{ name, key: keyOf(config, id), note: encodeText(note), holdMs }],
    }));
    const ticket = onlyTicket(result);
    if (!ticket.refused) return ticket;
    if (name === 'admit' && result.beforeOpening) throw refusalOf('not_open', queue);
    const code = name === 'finish' || name === 'renew' ? 'not_admitted' : 'conflict';
    throw new Refusal(code, `Cannot ${name} ticket ${id}: its state is "${ticket.state}".`);
  }
}
