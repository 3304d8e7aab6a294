import { hash, randomBytes } from 'node:crypto';
import type { QueueConfig } from '../queues/queue-config.ts';
import type { EntrantColumns } from '../scripts/script-types.ts';
import { lotteryScore } from '../lottery/draw.ts';
import { storedLane } from '../queues/queue-rules.ts';
import type { RefusalTag } from '../scripts/refusals.ts';
import { EPOCH_MS } from './ticket-id.ts';
import { encodeIdentity } from './ticket-record.ts';

/** Someone who asks for a ticket. With neither `userId` nor `idempotencyKey`, every join is a new visitor. */
export interface Entrant {
  userId?: string | undefined;
  idempotencyKey?: string | undefined;
  /** For an anonymous visitor who joins by themselves: new tickets from their address, with this one. */
  joinsThisMinute?: number;
  /** The last lane by default. */
  lane?: string | undefined;
  /** For a user who joins by themselves: when, in Unix milliseconds, and for which queue the site vouched for them. */
  invite?: { issuedAtMs: number; incarnation: string };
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

export function visitorOf(kind: 'u' | 'k', digest: string): string {
  return kind + btoa(digest).slice(0, VISITOR_LENGTH);
}

function aliasStart(digest: string): number {
  let start = 0;
  for (let i = 27; i < 32; i++) start = start * 256 + digest.charCodeAt(i);
  return start;
}

/** A column in which nobody has a value costs Redis nothing. */
function unlessBlank<T>(column: (T | false)[]): (T | false)[] | undefined {
  return column.some((value) => value !== false) ? column : undefined;
}

/** Why an entrant gets no new ticket, as far as the settings alone can tell. A repeat is answered all the same. */
function refusalFor({ settings, incarnation }: QueueConfig, entrant: Entrant): RefusalTag | false {
  const { userId, lane, invite, joinsThisMinute = 0 } = entrant;
  if (invite && invite.incarnation !== incarnation) return 'other_queue';
  if (lane !== undefined && !settings.lanes.includes(lane)) return 'unknown_lane';
  if (settings.inviteOnly && userId === undefined && joinsThisMinute > 0) return 'invite_required';
  return joinsThisMinute > (settings.joinsPerMinutePerIp ?? Infinity) && 'rate_limited';
}

export function encodeEntrants(config: QueueConfig, entrants: Entrant[]): EntrantColumns {
  const nonces = entrants.map(nextNonce);
  const refusals = entrants.map((entrant) => refusalFor(config, entrant));
  const starts: number[] = [];
  const visitors = entrants.map(({ userId, idempotencyKey }, i) => {
    // An anonymous visitor has only this one ticket, so its nonce names them.
    const kind = userId !== undefined ? 'u' : idempotencyKey !== undefined ? 'k' : 'n';
    const digest = saltedHash(config, kind, userId ?? idempotencyKey ?? (nonces[i] as string));
    starts.push(aliasStart(digest));
    return kind !== 'n' && refusals[i] !== 'other_queue' && visitorOf(kind, digest);
  });
  return {
    identities: entrants.map(({ userId }, i) => encodeIdentity(config, nonces[i] as string, userId)),
    starts,
    visitors: unlessBlank(visitors),
    lanes: unlessBlank(entrants.map(({ lane }) => lane !== undefined && storedLane(lane))),
    invitedAt: unlessBlank(
      entrants.map(({ invite }) => invite !== undefined && invite.issuedAtMs - EPOCH_MS),
    ),
    scores: config.isOpen ? undefined : nonces.map((nonce) => lotteryScore(config.seed, nonce)),
    refusals: unlessBlank(refusals),
  };
}
