import { LRUCache } from 'lru-cache';
import type { GateVerdict } from '#protocol';
import { type Claims, CredentialVerifier } from './credential.verifier.ts';
import { FairlineApi } from './fairline.api.ts';
import { asOutage } from './gate.error.ts';
import type { GateConfig } from './gate.options.ts';
import type { Visitor } from './visitor.headers.ts';

/** With Fairline's own 2 s on top, an ended visit is refused within 5 s. */
const TRUST_MS = 2000;
/** How often a crowd without credentials makes the site ask whether Fairline is up, and in bypass. */
const PROBE_EVERY_MS = 1000;
const MAX_KNOWN = 50_000;

/** Who may go in, or else whether to wait in line or to try again. */
export type Standing = Visitor | 'wait' | 'retry';

interface Known extends Claims {
  credential: string;
  /** The check that is in flight or still trusted. Requests that arrive together share it. */
  check?: { verdict: Promise<GateVerdict>; untilMs: number };
  /** Fairline's last word, which an outage does not undo. */
  refused?: boolean;
  finished?: boolean;
}

function standingOf({ allowed, ticketId, userId }: GateVerdict): Standing {
  return allowed ? { ticketId, userId } : 'wait';
}

/** Decides what credentials are worth. Only genuine ones are remembered or shown to Fairline. */
export class VisitChecker {
  private readonly known = new LRUCache<string, Known>({ max: MAX_KNOWN });
  private readonly api: FairlineApi;
  private readonly verifier: CredentialVerifier;
  private readonly failsOpen: boolean;
  private probe: Known['check'];

  constructor(config: GateConfig) {
    this.api = new FairlineApi(config);
    this.verifier = new CredentialVerifier(this.api, config.queue);
    this.failsOpen = config.whenUnreachable === 'open';
  }

  async standing(credentials: string[]): Promise<Standing> {
    const genuine = (await this.recognize(credentials)).filter(({ finished }) => !finished);
    try {
      for (const known of genuine) {
        const verdict = await this.check(known);
        if (verdict.allowed) return standingOf(verdict);
      }
      return genuine.length > 0 ? 'wait' : standingOf(await this.checkBypass());
    } catch (error) {
      const { code } = asOutage(error);
      const inside = genuine.find(({ refused, hardEndMs }) => !refused && Date.now() < hardEndMs);
      return inside?.visitor ?? (code === 'unreachable' && this.failsOpen ? {} : 'retry');
    }
  }

  /** The visit that a code stands for, if it can be had. */
  async redeem(code: string): Promise<string | undefined> {
    const visit = await this.api.redeem(code).catch((error: unknown) => void asOutage(error));
    if (visit) await this.recognize([visit], true);
    return visit;
  }

  async finish(credentials: string[]): Promise<boolean> {
    try {
      const genuine = await this.recognize(credentials);
      if (genuine.length === 0) return false;
      for (const known of genuine) known.finished = true;
      await this.api.finish(genuine.map(({ credential }) => credential));
      return true;
    } catch (error) {
      asOutage(error);
      return false;
    }
  }

  private async recognize(credentials: string[], justIssued = false): Promise<Known[]> {
    const genuine: Known[] = [];
    for (const credential of credentials) {
      const claims = this.known.has(credential)
        ? undefined
        : await this.verifier.verify(credential, justIssued);
      if (claims && !this.known.has(credential)) this.known.set(credential, { ...claims, credential });
      const known = this.known.get(credential);
      if (known && Date.now() < known.expiresAtMs) genuine.push(known);
    }
    return genuine;
  }

  private async check(known: Known): Promise<GateVerdict> {
    if (!known.check || Date.now() >= known.check.untilMs)
      known.check = { verdict: this.api.check([known.credential]), untilMs: Date.now() + TRUST_MS };
    const verdict = await known.check.verdict;
    known.refused = !verdict.allowed;
    if (known.refused) known.check = undefined;
    return verdict;
  }

  private checkBypass(): Promise<GateVerdict> {
    this.api.failWhileResting();
    if (!this.probe || Date.now() >= this.probe.untilMs)
      this.probe = { verdict: this.api.check([]), untilMs: Date.now() + PROBE_EVERY_MS };
    return this.probe.verdict;
  }
}
