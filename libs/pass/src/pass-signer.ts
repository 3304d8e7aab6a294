import { createECDH, createPrivateKey, hash, type KeyObject } from 'node:crypto';
import { createSigner } from 'fast-jwt';
import { createLocalJWKSet, type JWK, jwtVerify } from 'jose';
import { visitAudience } from '#protocol';
import { deriveKey } from './derived-key.ts';

/** The order of the P-256 group. */
const ORDER = 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n;

/** Whom a pass or a visit is for. */
export interface Bearer {
  ticketId: string;
  userId?: string | undefined;
  /** Ties it to one ticket of one incarnation of the queue, for those who check it online. */
  binding: string;
}

export interface PassClaims extends Bearer {
  queue: string;
  issuedAtMs: number;
  expiresAtMs: number;
}

/** What the gate's cookie says. One that a bypass gave has an address and no ticket. */
export type VisitClaims = (Bearer | { address: string }) & {
  /** While Redis is out of reach, the visit is taken to last until then. */
  hardEndMs: number;
};

type SignedClaims = Omit<Bearer, 'ticketId'> & { address: string; hardEnd?: number };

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

/** Signs passes and visits, which anyone can check with the published keys. */
export class PassSigner {
  readonly jwks: { keys: JWK[] };
  /** fast-jwt signs in half the time of jose, which goes through WebCrypto. */
  private readonly sign: (payload: Record<string, unknown>) => string;
  private readonly publicKeys: ReturnType<typeof createLocalJWKSet>;

  /** The first secret signs and all are published. */
  constructor(secrets: readonly [string, ...string[]]) {
    const keys = secrets.map(passKeyOf);
    const { privateKey, jwk } = keys[0] as PassKey;
    this.sign = createSigner({
      algorithm: 'ES256',
      kid: jwk.kid,
      key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    });
    this.jwks = { keys: keys.map((key) => key.jwk) };
    this.publicKeys = createLocalJWKSet(this.jwks);
  }

  signPass({ queue, ticketId, userId, binding, issuedAtMs, expiresAtMs }: PassClaims): string {
    const [iat, exp] = [Math.floor(issuedAtMs / 1000), Math.floor(expiresAtMs / 1000)];
    return this.sign({ aud: queue, sub: ticketId, iat, exp, userId, binding });
  }

  /** It has no `exp`, since an admin can hold a visit past its hard end. */
  signVisit(queue: string, { hardEndMs, ...claims }: VisitClaims): string {
    const who =
      'ticketId' in claims
        ? { sub: claims.ticketId, userId: claims.userId, binding: claims.binding }
        : claims;
    return this.sign({ aud: visitAudience(queue), hardEnd: Math.floor(hardEndMs / 1000), ...who });
  }

  /** Reads a pass or a visit of this queue. A pass is good until `expiresAtMs`. Undefined for anything else. */
  async verify(queue: string, jwt: string): Promise<(VisitClaims & { expiresAtMs: number }) | undefined> {
    const expected = { algorithms: ['ES256'], audience: [queue, visitAudience(queue)] };
    const verified = await jwtVerify<SignedClaims>(jwt, this.publicKeys, expected).catch(() => undefined);
    if (!verified) return undefined;
    const { sub, userId, binding, address, exp = Infinity, hardEnd = exp } = verified.payload;
    const who = sub === undefined ? { address } : { ticketId: sub, userId, binding };
    return { ...who, hardEndMs: hardEnd * 1000, expiresAtMs: exp * 1000 };
  }
}
