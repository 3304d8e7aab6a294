import { Injectable } from '@nestjs/common';
import { type Bearer, PassSigner, type VisitClaims } from '#pass';
import { type GateVerdict, hasEnded, Refusal } from '#protocol';
import { type Holder, QueueStore, type StoredTicket } from '#queue';
import { isOutage } from '../flow/during-outage.ts';
import { RecentMap } from '../flow/recent-map.ts';
import { Allowance } from '../overload/allowance.ts';
import { holderOf } from '../tickets/bearer.ts';

/** An ended visit is refused within 5 s, also by an adapter, which keeps a verdict for 2 s itself. */
const TRUST_MS = { proxy: 4000, adapter: 2000 };
/** Credentials are long, so they are filed under the end of their signature and then compared whole. */
const TAG_LENGTH = 12;
const RENEW_EVERY_MS = 30_000;
/** A credential is checked once, so a flood of forged ones holds up nobody who is known. */
const MAX_SIGNATURE_CHECKS = 4096;

export type Asker = keyof typeof TRUST_MS;
type Claims = VisitClaims & { expiresAtMs: number };

interface Known {
  credential: string;
  queue: string;
  claims: Claims;
  verdict: GateVerdict;
  askedAtMs: number;
  /** When the visit must be looked at again at the latest, to renew it in time or to end it. */
  trustedUntilMs: number;
  ended: boolean;
}

function needsRenewal({ config, dueMs, readAtMs, sinceMs }: StoredTicket): boolean {
  const { visitSeconds, maxVisitSeconds } = config.settings;
  if (dueMs === null || dueMs >= sinceMs + (maxVisitSeconds ?? Infinity) * 1000) return false;
  const visitMs = (visitSeconds ?? Infinity) * 1000;
  return readAtMs + visitMs - dueMs >= Math.min(RENEW_EVERY_MS, visitMs / 10);
}

/** Decides whether a visit cookie or a pass belongs to a visit in progress, and renews that visit. */
@Injectable()
export class CredentialChecker {
  private readonly known = new RecentMap<Known>(100_000);
  private readonly signatureChecks = new Allowance(MAX_SIGNATURE_CHECKS);

  constructor(
    private readonly store: QueueStore,
    private readonly passes: PassSigner,
  ) {}

  /** The verdict for a credential that was found good a moment ago. Most requests need no more. */
  recent(queue: string, credential: string, asker: Asker): GateVerdict | undefined {
    const known = this.find(queue, credential);
    return known && Date.now() < Math.min(known.trustedUntilMs, known.askedAtMs + TRUST_MS[asker])
      ? known.verdict
      : undefined;
  }

  /** Undefined unless the credential is genuine and in date. */
  async claimsOf(queue: string, credential: string): Promise<Claims | undefined> {
    return (await this.recognize(queue, credential))?.claims;
  }

  async check(queue: string, credential: string): Promise<GateVerdict | undefined> {
    const known = await this.recognize(queue, credential);
    if (!known || known.ended || !('ticketId' in known.claims)) return undefined;
    const askedAtMs = Date.now();
    const endsAtMs = await this.endOfVisit(known, known.claims);
    known.askedAtMs = askedAtMs;
    known.trustedUntilMs = Math.min((askedAtMs + endsAtMs) / 2, known.claims.expiresAtMs);
    return Date.now() < endsAtMs ? known.verdict : undefined;
  }

  /** Safe to repeat, and with a credential that opens nothing. */
  async finish(queue: string, credential: string): Promise<void> {
    const known = await this.recognize(queue, credential);
    if (!known || !('ticketId' in known.claims)) return;
    await this.store.visitors.finish(queue, holderOf(known.claims)).catch((error: unknown) => {
      if (isOutage(error) || !(error instanceof Refusal)) throw error;
    });
    [known.ended, known.trustedUntilMs] = [true, 0];
  }

  private find(queue: string, credential: string): Known | undefined {
    const known = this.known.get(credential.slice(-TAG_LENGTH));
    return known?.credential === credential && known.queue === queue ? known : undefined;
  }

  private async recognize(queue: string, credential: string): Promise<Known | undefined> {
    const known = this.find(queue, credential);
    if (known) return Date.now() < known.claims.expiresAtMs ? known : undefined;
    const claims = await this.signatureChecks.during(() => this.passes.verify(queue, credential));
    if (!claims) return undefined;
    const verdict = {
      allowed: true,
      ...('ticketId' in claims && { ticketId: claims.ticketId, userId: claims.userId }),
    };
    // The credential is a slice of the Cookie header, and would keep all of it in memory.
    return this.known.set(credential.slice(-TAG_LENGTH), {
      credential: structuredClone(credential),
      askedAtMs: 0,
      queue,
      claims,
      verdict,
      trustedUntilMs: 0,
      ended: false,
    });
  }

  /** By this process's clock; 0 for a ticket that is not admitted. In an outage, the hard end that was signed. */
  private async endOfVisit(known: Known, bearer: Bearer): Promise<number> {
    try {
      const { state, dueMs, readAtMs } = await this.showAndRenew(known.queue, holderOf(bearer));
      known.ended = hasEnded(state);
      return state === 'admitted' ? Date.now() + (dueMs ?? Infinity) - readAtMs : 0;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return isOutage(error) ? known.claims.hardEndMs : 0;
    }
  }

  private async showAndRenew(queue: string, holder: Holder): Promise<StoredTicket> {
    const stored = await this.store.visitors.read(queue, holder);
    return stored.state === 'admitted' && needsRenewal(stored)
      ? this.store.visitors.renew(queue, holder)
      : stored;
  }
}
