import { createLocalJWKSet, errors, jwtVerify } from 'jose';
import { visitAudience } from '#protocol';
import type { FairlineApi } from './fairline.api.ts';
import { asOutage } from './gate.error.ts';
import type { Visitor } from './visitor.headers.ts';

const KEYS_FRESH_MS = 60_000;
/** Anyone can name an unknown key, so doing so fetches the keys no more often than this. */
const UNKNOWN_KEY_MS = 5000;

export interface Claims {
  visitor: Visitor;
  expiresAtMs: number;
  /** How long it is believed while Fairline cannot be asked. */
  hardEndMs: number;
}

/** Checks the signatures of passes and visits. jose's remote key set would drop its keys during an outage. */
export class CredentialVerifier {
  private readonly api: FairlineApi;
  private readonly audience: string[];
  private keys: ReturnType<typeof createLocalJWKSet> | undefined;
  private loading: Promise<void> | undefined;
  private triedAtMs = 0;

  constructor(api: FairlineApi, queue: string) {
    this.api = api;
    this.audience = [queue, visitAudience(queue)];
  }

  /** Undefined unless it is genuine, in date and of this queue. `justIssued` proves that an unknown key is new. */
  async verify(credential: string, justIssued = false): Promise<Claims | undefined> {
    await this.loadKeys(this.keys ? KEYS_FRESH_MS : 0);
    const claims = await this.read(credential);
    if (claims !== 'unknown-key') return claims;
    await this.loadKeys(justIssued ? 0 : UNKNOWN_KEY_MS);
    const again = await this.read(credential);
    return again === 'unknown-key' ? undefined : again;
  }

  private async read(credential: string): Promise<Claims | 'unknown-key' | undefined> {
    if (!this.keys) return undefined;
    try {
      const expected = { algorithms: ['ES256'], audience: this.audience };
      const { payload } = await jwtVerify<{ userId?: string; hardEnd?: number }>(
        credential,
        this.keys,
        expected,
      );
      const { sub, userId, exp = Infinity, hardEnd = exp } = payload;
      return { visitor: { ticketId: sub, userId }, expiresAtMs: exp * 1000, hardEndMs: hardEnd * 1000 };
    } catch (error) {
      return error instanceof errors.JWKSNoMatchingKey ? 'unknown-key' : undefined;
    }
  }

  private async loadKeys(maxAgeMs: number): Promise<void> {
    if (Date.now() - this.triedAtMs < maxAgeMs) return;
    await (this.loading ??= this.api
      .keys()
      .then((jwks) => void (this.keys = createLocalJWKSet(jwks)))
      .catch((error: unknown) => void asOutage(error))
      .finally(() => ([this.loading, this.triedAtMs] = [undefined, Date.now()])));
  }
}
