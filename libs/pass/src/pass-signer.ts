import { createECDH, createPrivateKey, hash, type KeyObject } from 'node:crypto';
import { type JWK, SignJWT } from 'jose';
import { deriveKey } from './derived-key.ts';

/** The order of the P-256 group. */
const ORDER = 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n;

export interface PassClaims {
  queue: string;
  ticketId: string;
  userId: string | undefined;
  /** Ties the pass to one ticket of one incarnation of the queue, for those who check it online. */
  binding: string;
  issuedAtMs: number;
  expiresAtMs: number;
}

interface PassKey {
  privateKey: KeyObject;
  jwk: JWK & { kid: string };
}

/** The same secret gives the same key on every replica. Reducing 48 bytes leaves no bias (FIPS 186-5, A.2.1). */
function passKeyOf(secret: string): PassKey {
  const scalar = (BigInt(`0x${deriveKey(secret, 'pass', 48).toString('hex')}`) % (ORDER - 1n)) + 1n;
  const d = Buffer.from(scalar.toString(16).padStart(64, '0'), 'hex');
  const curve = createECDH('prime256v1');
  curve.setPrivateKey(d);
  const point = curve.getPublicKey();
  const publicKey = {
    kty: 'EC',
    crv: 'P-256',
    x: point.toString('base64url', 1, 33),
    y: point.toString('base64url', 33),
  };
  return {
    privateKey: createPrivateKey({ format: 'jwk', key: { ...publicKey, d: d.toString('base64url') } }),
    jwk: { ...publicKey, kid: hash('sha256', point, 'base64url').slice(0, 16), alg: 'ES256', use: 'sig' },
  };
}

/** Signs passes, which anyone can check with the published keys. */
export class PassSigner {
  readonly jwks: { keys: JWK[] };
  private readonly key: PassKey;

  /** The first secret signs and all are published. */
  constructor(secrets: readonly [string, ...string[]]) {
    const keys = secrets.map(passKeyOf);
    this.key = keys[0] as PassKey;
    this.jwks = { keys: keys.map(({ jwk }) => jwk) };
  }

  sign({ queue, ticketId, userId, binding, issuedAtMs, expiresAtMs }: PassClaims): Promise<string> {
    const [iat, exp] = [Math.floor(issuedAtMs / 1000), Math.floor(expiresAtMs / 1000)];
    return new SignJWT({ aud: queue, sub: ticketId, iat, exp, userId, binding })
      .setProtectedHeader({ alg: 'ES256', typ: 'JWT', kid: this.key.jwk.kid })
      .sign(this.key.privateKey);
  }
}
