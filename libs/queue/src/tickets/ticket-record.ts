import { Refusal, type TicketState } from '#protocol';
import { aliasName } from '../numbers/alias.ts';
import type { NumberFormat } from '../numbers/number-format.ts';
import { drawOf } from '../lottery/draw.ts';
import type { QueueConfig } from '../queues/queue-config.ts';
import { laneName } from '../queues/queue-rules.ts';
import { refusalOf, type RefusalTag } from '../scripts/refusals.ts';
import type { Moment } from '../scripts/script-runner.ts';
import type { Rows } from '../scripts/script-types.ts';
import { EPOCH_MS, stampOf } from './ticket-id.ts';

/** Where a ticket stands, or stood, in the line: by lane, then score, then key. */
export interface Place {
  lane: string;
  score: number;
  key: string;
}

/** A ticket as Redis had it at one moment. Times are Unix milliseconds. */
export interface StoredTicket extends Place {
  stamp: number;
  config: QueueConfig;
  readAtMs: number;
  /** Whether this very request made it. */
  isNew: boolean;
  /** Whether its state did not allow the action asked for. */
  refused: boolean;
  state: TicketState;
  rank: number | null;
  /** When it was admitted or ended. */
  sinceMs: number;
  /** While it waits, how long ago its holder was last marked as present. */
  unseenMs: number;
  /** Whether it was admitted automatically and its holder has yet to show. */
  unclaimed: boolean;
  beforeOpening: boolean;
  draw: string | undefined;
  /** When its visit ends. */
  dueMs: number | null;
  /** The desk of an admitted ticket, or the reason for a removal. */
  note: string | undefined;
  /** Random, and part of the token, so that a key issued twice after a failover opens no stranger's ticket. */
  nonce: string;
  number: string;
  sequence: number;
  alias: string;
  userId: string | undefined;
}

const STATE_OF_CODE: Record<string, TicketState> = {
  w: 'waiting',
  a: 'admitted',
  y: 'away',
  l: 'left',
  f: 'finished',
  e: 'expired',
  r: 'removed',
};

/** Users' text holds no separator once it is percent-encoded. */
export function encodeText(text: string | null | undefined): string | undefined {
  return text ? encodeURIComponent(text) : undefined;
}

function decodeText(field: string): string | undefined {
  return field === '' ? undefined : decodeURIComponent(field);
}

/** The part of a record that never changes and that scripts pass through. */
export function encodeIdentity(config: QueueConfig, nonce: string, userId: string | undefined): string {
  return `${nonce}|${config.formatMark}|${encodeText(userId) ?? ''}`;
}

export function placeOf(lane: string, score: string, key: string, stamp = stampOf(key)): Place {
  return { lane: laneName(lane), score: score === '' ? stamp : Number(score), key };
}

type Strings<Count, Built extends string[] = []> = Built['length'] extends Count
  ? Built
  : Strings<Count, [...Built, string]>;

const DAY_DIGITS = 4;

function decodeRow(
  key: string,
  outcome: string,
  record: string,
  rank: number,
  { config, now, presence, beforeOpening }: Moment,
): StoredTicket | Refusal {
  if (record === '') return refusalOf((outcome || 'ticket_not_found') as RefusalTag, config.name);
  const [head, since, due, claim, note, ownScore, , alias, number, nonce, format, userId] = record.split(
    '|',
  ) as Strings<12>;
  const sequence = parseInt(number.slice(DAY_DIGITS), 16);
  const formatNumber = config.formatters[Number(format)] as NumberFormat;
  const stamp = stampOf(key);
  const { lane, score } = placeOf(head.slice(1), ownScore, key, stamp);
  const state = STATE_OF_CODE[head.charAt(0)] as TicketState;
  const sinceAt = parseInt(since, 16);
  const dueAt = due === '' ? null : parseInt(due, 16);
  return {
    lane,
    score,
    key,
    stamp,
    config,
    readAtMs: EPOCH_MS + now,
    isNew: outcome === 'new',
    refused: outcome === 'refused',
    // A visit ends on time even when the upkeep is late.
    state: state === 'admitted' && dueAt !== null && dueAt <= now ? 'expired' : state,
    rank: rank || null,
    sinceMs: EPOCH_MS + sinceAt,
    unseenMs: presence - sinceAt,
    unclaimed: claim !== '',
    beforeOpening,
    draw: score < 0 ? drawOf(nonce) : undefined,
    dueMs: dueAt === null ? null : EPOCH_MS + dueAt,
    note: decodeText(note),
    nonce,
    number: formatNumber(parseInt(number.slice(0, DAY_DIGITS), 16), sequence),
    sequence,
    alias: aliasName(alias),
    userId: decodeText(userId),
  };
}

/** Decodes the rows of lua/lib/describe.lua: a ticket, or the reason why there is none, for each. */
export function decodeRows(rows: Rows, moment: Moment): (StoredTicket | Refusal)[] {
  const [keys, outcomes, records] = [rows[0].split(','), rows[1].split(','), rows[2].split('\n')];
  return rows[3].map((rank, i) =>
    decodeRow(keys[i] as string, outcomes[i] ?? '', records[i] as string, rank, moment),
  );
}

/** The tickets among the rows. Those forgotten since an operation first ran are left out. */
export function ticketsIn(result: Moment & { rows: Rows }): StoredTicket[] {
  return decodeRows(result.rows, result).filter((row): row is StoredTicket => !(row instanceof Refusal));
}
