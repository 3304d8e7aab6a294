import type { FlowSample, HistoryRange, TicketState } from '#protocol';
import type { RefusalTag } from './refusals.ts';
import type { NumberParts } from '../numbers/number-format.ts';
import type { Day } from '../numbers/calendar.ts';

/** The hashes of an admin's Idempotency-Key and of the request that it came with. */
export interface Operation {
  id: string;
  fingerprint: string;
}

/** Entrants as columns, which Lua reads faster than objects. A column that nobody needs is left out. */
export interface EntrantColumns {
  identities: string[];
  /** Where each search for an alias begins. */
  starts: number[];
  visitors?: (string | false)[] | undefined;
  lanes?: (string | false)[] | undefined;
  invitedAt?: (number | false)[] | undefined;
  scores?: string[] | undefined;
  refusals?: (RefusalTag | false)[] | undefined;
}

/** Tickets as lua/lib/describe.lua returns them. A rank of 0 is none. */
export type Rows = [keys: string, outcomes: string, records: string, ranks: number[]];

export type ActionName = 'leave' | 'remove' | 'admit' | 'requeue' | 'finish' | 'show' | 'renew';

export interface ScriptAction {
  name: ActionName;
  key: string;
  nonce?: string | undefined;
  note?: string | undefined;
  holdMs?: number | undefined;
}

export interface ListPlace {
  lane: string;
  score: string;
  key: string;
}

export interface AuditPlace {
  part: number;
  cursor: string;
}

export interface StoredConfig {
  revision: string;
  config: string;
  rules: object;
}

type NoArgs = Record<string, never>;

/** The arguments and results of the scripts that work on one existing queue. Each file explains its own. */
export interface QueueScripts {
  join: {
    args: EntrantColumns & {
      together?: true;
      operation?: Operation | undefined;
      days?: Day[] | undefined;
    };
    result: { rows: Rows; daysFrom?: number };
  };
  rejoin: { args: { visitors: (string | false)[] }; result: { rows: Rows } };
  read: { args: { keys: string[] }; result: { rows: Rows } };
  see: { args: { keys: string[] }; result: object };
  act: { args: { actions: ScriptAction[] }; result: { rows: Rows } };
  drain: {
    args: { count: number; desk: string | undefined; operation: Operation | undefined };
    result: { rows: Rows; waiting: number };
  };
  empty: {
    args: { action: 'admit' | 'remove'; note: string | undefined; operation: Operation };
    result: { count: number; done: boolean; waiting: number };
  };
  list: {
    args: { state: TicketState; limit: number; after: ListPlace | undefined };
    result: { rows: Rows; last?: ListPlace };
  };
  count: { args: NoArgs; result: { joined: number; counts: Record<TicketState, number> } };
  follow: {
    args: { version: string | undefined; keys: string[] };
    result: { version: string; changes: string; rows?: Rows; waiting: number };
  };
  upkeep: {
    args: NoArgs;
    result: { dueInMs: number; audit: boolean; flow: Omit<FlowSample, 'atMs' | 'beforeOpening'> };
  };
  audit: {
    args: AuditPlace;
    result: {
      checked: number;
      repairs?: { key: string; fault: 'missing' | 'misplaced' | 'stray' }[];
      next?: AuditPlace;
    };
  };
  configure: { args: StoredConfig & { ifPeopleWait?: RefusalTag; ifOpened?: RefusalTag }; result: object };
  handoff: { args: { id: string; value?: string }; result: { value?: string } };
  find: { args: { visitor?: string; alias?: string; numbers?: NumberParts[] }; result: { rows: Rows } };
  board: { args: { count: number }; result: { rows: Rows; waiting: number } };
  history: {
    args: { range: HistoryRange; count: number };
    result: { stepMs: number; snapshots: [time: number, totals: string, waits: string][] };
  };
  destroy: { args: { force: boolean }; result: object };
}

/** The scripts that run before a queue exists or after it is gone. */
export interface RegistryScripts {
  reserve: { args: { name: string }; result: { shard: number; reservedUntil: number } | false };
  create: { args: StoredConfig & { reservedUntil: number }; result: 'created' | 'exists' | 'late' };
  vacant: { args: NoArgs; result: number | false };
  release: { args: { name: string; checkedAt: number }; result: boolean };
}
