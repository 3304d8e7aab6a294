import { hash, randomBytes } from 'node:crypto';
import type { QueueConfig } from '../queues/queue-config.ts';
import type { EntrantColumns } from '../scripts/script-types.ts';
import { encodeIdentity } from './ticket-record.ts';

/** Someone who asks for a ticket. With neither `userId` nor `idempotencyKey`, every join is a new visitor. */
export interface Entrant {
  userId?: string | undefined;
  idempotencyKey?: string | undefined;
  /** New tickets from the visitor's address, with this one. Past the queue's limit only a repeat is answered. */
  joinsThisMinute?: number;
}

const NONCE_LENGTH = 8;
/** 78 bits of hash. With its prefix, a visitor fits the smallest string that Redis allocates. */
const VISITOR_LENGTH = 13;

let nonces = '';
let nonceAt = 0;

/** Drawn in bulk: a call for six random bytes costs more than the rest of a join. */
function nextNonce(): string {
  if (nonceAt === nonces.length) [nonces, nonceAt] = [randomBytes(6 * 512).toString('base64url'), 0];
  return nonces.slice(nonceAt, (nonceAt += NONCE_LENGTH));
}

/** A hash keyed by the queue, a byte to a character. `kind` keeps user ids, keys and the rest apart. */
export function saltedHash(config: QueueConfig, kind: 'u' | 'k' | 'n' | 'o', text: string): string {
  return hash('sha256', config.salt + kind + text, 'binary');
}

function aliasStart(digest: string): number {
  let start = 0;
  for (let i = 27; i < 32; i++) start = start * 256 + digest.charCodeAt(i);
  return start;
}

/** A column in which nobody has a value costs Redis nothing. */
function unlessBlank<T>(column: T[]): T[] | undefined {
  return column.some(Boolean) ? column : undefined;
}

export function encodeEntrants(config: QueueConfig, entrants: Entrant[]): EntrantColumns {
  const identities: string[] = [];
  const starts: number[] = [];
  const visitors = entrants.map(({ userId, idempotencyKey }) => {
    const nonce = nextNonce();
    // An anonymous visitor has only this one ticket, so its nonce names them.
    const kind = userId !== undefined ? 'u' : idempotencyKey !== undefined ? 'k' : 'n';
    const digest = saltedHash(config, kind, userId ?? idempotencyKey ?? nonce);
    identities.push(encodeIdentity(config, nonce, userId));
    starts.push(aliasStart(digest));
    return kind !== 'n' && kind + btoa(digest).slice(0, VISITOR_LENGTH);
  });
  const limit = config.settings.joinsPerMinutePerIp ?? Infinity;
  const repeatOnly = entrants.map(({ joinsThisMinute = 0 }) => joinsThisMinute > limit);
  return { identities, starts, visitors: unlessBlank(visitors), repeatOnly: unlessBlank(repeatOnly) };
}
