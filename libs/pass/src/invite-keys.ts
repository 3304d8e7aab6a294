import { createVerifier, TokenError } from 'fast-jwt';
import { type JWTPayload, SignJWT } from 'jose';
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
  if (typeof iat !== 'number') refuse('its "iat" must be a number');
  const age = Date.now() / 1000 - iat;
  if (age < -EARLY_SECONDS) refuse('its "iat" is in the future; it counts seconds');
  if (age > LONGEST_INVITE_SECONDS) refuse('it is more than 30 days old');
  if (typeof sub !== 'string' || !/^.{1,256}$/su.test(sub) || !sub.isWellFormed()) {
    refuse('its "sub" must be a string of 1 to 256 characters');
  }
  if (lane !== null && (typeof lane !== 'string' || !lane.isWellFormed()))
    refuse('its "lane" must be a string');
  return { userId: sub, lane: lane ?? undefined, issuedAtMs: Math.round(iat * 1000) };
}

/** The keys of one incarnation of one queue. They sign its invites and can do nothing else. */
export class InviteKeys {
  /** What a site signs with: the HMAC key is this text in UTF-8. */
  readonly text: string;
  private readonly queue: string;
  private readonly verifiers: ((invite: string) => JWTPayload)[];

  constructor(secrets: readonly [string, ...string[]], queue: string, incarnation: string) {
    const texts = secrets.map((secret) =>
      deriveKey(secret, `invite ${queue} ${incarnation}`).toString('hex'),
    );
    this.queue = queue;
    this.text = texts[0] as string;
    this.verifiers = texts.map((key) =>
      createVerifier({
        key,
        algorithms: ['HS256'],
        allowedAud: queue,
        requiredClaims: ['aud', 'sub', 'iat', 'exp'],
      }),
    );
  }

  /**
   * `iat` keeps its fraction, so that an invite made just after a removal is not taken for an older one. jose
   * allows that; fast-jwt, which verifies in a quarter of the time, would round it.
   */
  sign({ userId, lane, issuedAtMs }: Invite, ttlSeconds: number): Promise<string> {
    const iat = issuedAtMs / 1000;
    return new SignJWT({ aud: this.queue, sub: userId, iat, exp: Math.floor(iat) + ttlSeconds, lane })
      .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
      .sign(Buffer.from(this.text));
  }

  /** Undefined if none of these keys signed it. Any other fault is a refusal that names it. */
  verify(invite: string): Invite | undefined {
    for (const verify of this.verifiers) {
      try {
        return inviteOf(verify(invite));
      } catch (error) {
        if (error instanceof Refusal) throw error;
        const { code, message } = error as TokenError;
        if (code !== TokenError.codes.invalidSignature) refuse(message.replace(/\.$/, ''));
      }
    }
    return undefined;
  }
}
