import { deriveKey } from './derived-key.ts';
import { hmacWith, sameText } from './hmac.ts';

/** The one ticket that a token opens. */
export interface TokenClaims {
  incarnation: string;
  key: string;
  nonce: string;
}

/** A token is these parts, end to end: 13 characters of key, 8 of incarnation, 8 of nonce, 22 of MAC. */
const KEY_END = 13;
const INCARNATION_END = 21;
const NONCE_END = 29;
const MAC_LENGTH = 22;

type Mac = (message: string) => string;

/** Makes and checks holders' tokens without Redis, so a forged one costs it nothing. */
export class TokenSigner {
  private readonly macs: [Mac, ...Mac[]];

  /** The first secret signs and all verify. */
  constructor(secrets: readonly [string, ...string[]]) {
    this.macs = secrets.map((secret) => hmacWith(deriveKey(secret, 'token'))) as [Mac, ...Mac[]];
  }

  sign(queue: string, { key, incarnation, nonce }: TokenClaims): string {
    const payload = key + incarnation + nonce;
    return payload + this.macs[0](payload + queue).slice(0, MAC_LENGTH);
  }

  /** Undefined for a token that is forged or was issued for another queue. */
  verify(queue: string, token: string): TokenClaims | undefined {
    if (token.length !== NONCE_END + MAC_LENGTH) return undefined;
    const message = token.slice(0, NONCE_END) + queue;
    const given = token.slice(NONCE_END);
    if (!this.macs.some((mac) => sameText(mac(message).slice(0, MAC_LENGTH), given))) return undefined;
    return {
      key: token.slice(0, KEY_END),
      incarnation: token.slice(KEY_END, INCARNATION_END),
      nonce: token.slice(INCARNATION_END, NONCE_END),
    };
  }
}
