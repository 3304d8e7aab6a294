import { hash, randomBytes } from 'node:crypto';
import { type QueueConfig, storedLane } from '../queues/queue-config.ts';
import type { ScriptEntrant } from '../scripts/script-types.ts';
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

export function saltedHash(config: QueueConfig, text: string): string {
  return hash('sha256', config.salt + text, 'base64url');
}

/** The prefix keeps user ids and keys apart, whatever their text. */
export function visitorOf(config: QueueConfig, { userId, idempotencyKey }: Entrant): string | undefined {
  const name = userId ?? idempotencyKey;
  if (name === undefined) return undefined;
  const kind = userId === undefined ? 'k' : 'u';
  return kind + saltedHash(config, kind + name).slice(0, VISITOR_LENGTH);
}

export function encodeEntrant(config: QueueConfig, entrant: Entrant): ScriptEntrant {
  return {
    identity: encodeIdentity(nextNonce(), entrant.userId),
    lane: storedLane(config.lanes.at(-1) as string),
    visitor: visitorOf(config, entrant),
    repeatOnly:
      (entrant.joinsThisMinute ?? 0) > (config.settings.joinsPerMinutePerIp ?? Infinity) || undefined,
  };
}
