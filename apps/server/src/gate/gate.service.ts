import { Injectable } from '@nestjs/common';
import type { GateVerdict, QueueSettings } from '#protocol';
import { type QueueConfig, QueueStore } from '#queue';
import { duringOutage } from '../flow/during-outage.ts';
import { isWithin } from '../http/address-ranges.ts';
import { CredentialChecker } from './credential.checker.ts';

export function bypasses({ status, bypassRanges }: QueueSettings, address: string | undefined): boolean {
  return status === 'bypass' || isWithin(bypassRanges, address);
}

/** The one decision behind the proxies' routes and the adapters'. */
@Injectable()
export class GateService {
  constructor(
    private readonly store: QueueStore,
    private readonly credentials: CredentialChecker,
  ) {}

  /** `address` is the visitor's, where a trusted proxy has named it. */
  async decide(queue: string, credentials: string[], address?: string): Promise<GateVerdict> {
    let signedAddress: string | undefined;
    for (const credential of credentials) {
      // Asked first, so that a forged credential costs one signature check and not two.
      const claims = await this.credentials.claimsOf(queue, credential);
      if (!claims) continue;
      const verdict =
        this.credentials.recent(queue, credential, 'adapter') ??
        (await this.credentials.check(queue, credential));
      if (verdict) return verdict;
      if ('address' in claims && Date.now() < claims.hardEndMs) signedAddress = claims.address;
    }
    const config = await this.currentConfig(queue);
    return { allowed: config !== undefined && bypasses(config.settings, address ?? signedAddress) };
  }

  /** Fresh, so that the gate and the page never disagree about a bypass. In an outage, the last seen, if any. */
  currentConfig(queue: string): Promise<QueueConfig | undefined> {
    return this.store.loadConfig(queue).catch(duringOutage(() => this.store.cachedConfig(queue)));
  }
}
