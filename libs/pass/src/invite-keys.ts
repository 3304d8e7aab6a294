import { webcrypto } from 'node:crypto';
import { errors, type JWTPayload, jwtVerify, SignJWT } from 'jose';
import { Refusal } from '#protocol';
import { deriveKey } from './derived-key.ts';

export const LONGEST_INVITE_SECONDS = 30 * 86_400;
/** Allows for the clock of the site that signs. */
const EARLY_SECONDS = 60;

/** A site's statement that this user may join this queue in this lane. */
export interface Invite {
  userId: string;
  lane: string | undefined;
  issuedAtMs: number;
}

function refuse(fault: string): never {
  throw new Refusal('unauthorized', `The invite is not valid: ${fault}.`);
}

function inviteOf({ sub, lane = null, iat }: JWTPayload): Invite {
  const age = Date.now() / 1000 - (iat as number);
  if (age < -EARLY_SECONDS) refuse('its "iat" is in the future; it counts seconds');
  if (age > LONGEST_INVITE_SECONDS) refuse('it is more than 30 days old');
  if (typeof sub !== 'string' || !/^.{1,256}$/su.test(sub) || !sub.isWellFormed()) {
    refuse('its "sub" must be a string of 1 to 256 characters');
  }
  if (lane !== null && (typeof lane !== 'string' || !lane.isWellFormed()))
    refuse('its "lane" must be a string');
  return { userId: sub, lane: lane ?? undefined, issuedAtMs: Math.round((iat as number) * 1000) };
}

/** The keys of one incarnation of one queue. They sign its invites and can do nothing else. */
export class InviteKeys {
  /** What a site signs with: the HMAC key is this text in UTF-8. */
  readonly text: string;
  private readonly queue: string;
  private readonly keys: Promise<webcrypto.CryptoKey>[];

  constructor(secrets: readonly [string, ...string[]], queue: string, incarnation: string) {
    const texts = secrets.map((secret) =>
      deriveKey(secret, `invite ${queue} ${incarnation}`).toString('hex'),
    );
    this.queue = queue;
    this.text = texts[0] as string;
    this.keys = texts.map((text) =>
      webcrypto.subtle.importKey('raw', Buffer.from(text), { name: 'HMAC', hash: 'SHA-256' }, false, [
        'sign',
        'verify',
      ]),
    );
  }

  /** `iat` keeps its fraction, so that an invite made just after a removal is not taken for an older one. */
  async sign({ userId, lane, issuedAtMs }: Invite, ttlSeconds: number): Promise<string> {
    const iat = issuedAtMs / 1000;
    return new SignJWT({ aud: this.queue, sub: userId, iat, exp: Math.floor(iat) + ttlSeconds, lane })
      .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
      .sign(await (this.keys[0] as Promise<webcrypto.CryptoKey>));
  }

  /** Undefined if none of these keys signed it. Any other fault is a refusal that names it. */
  async verify(invite: string): Promise<Invite | undefined> {
    const expected = { algorithms: ['HS256'], audience: this.queue, requiredClaims: ['sub', 'iat', 'exp'] };
    for (const key of this.keys) {
      try {
        return inviteOf((await jwtVerify(invite, await key, expected)).payload);
      } catch (error) {
        if (error instanceof errors.JWSSignatureVerificationFailed) continue;
        if (error instanceof Refusal) throw error;
        refuse(error instanceof errors.JWTExpired ? 'it has expired' : (error as Error).message);
      }
    }
    return undefined;
  }
}
