import { Injectable } from '@nestjs/common';
import { PassSigner, type VisitClaims } from '#pass';
import { Refusal } from '#protocol';
import { QueueStore, type StoredTicket } from '#queue';
import { bearerOf } from '../tickets/bearer.ts';

const HOUR_MS = 3_600_000;

/** The claims for an admitted ticket. A visit with no end is trusted for a day of outage at most. */
export function visitOf(stored: StoredTicket): VisitClaims {
  const { maxVisitSeconds } = stored.config.settings;
  const unlimited = maxVisitSeconds === null || stored.dueMs === null;
  const renewableUntil = unlimited ? stored.readAtMs + 24 * HOUR_MS : stored.sinceMs + maxVisitSeconds * 1000;
  return { ...bearerOf(stored), hardEndMs: Math.max(renewableUntil, stored.dueMs ?? 0) };
}

/** The claims for someone who has no ticket, which hold only while a bypass still covers them. */
export function bypassVisitOf(address: string): VisitClaims {
  return { address, hardEndMs: Date.now() + HOUR_MS };
}

/** Carries a visit to a site on another host, by a code that is safe to put in an address. */
@Injectable()
export class VisitsService {
  constructor(
    private readonly store: QueueStore,
    private readonly passes: PassSigner,
  ) {}

  issueCode(queue: string, claims: VisitClaims): Promise<string> {
    return this.store.codes.issue(queue, JSON.stringify(claims));
  }

  async redeemCode(queue: string, code: string): Promise<string> {
    const claims = await this.store.codes.redeem(queue, code);
    if (!claims) throw new Refusal('unauthorized', 'The code is unknown, used, or more than 30 seconds old.');
    return this.passes.signVisit(queue, JSON.parse(claims) as VisitClaims);
  }
}
