import type { JSONWebKeySet } from 'jose';
import type { GateVerdict, Problem, RedeemedCode } from '#protocol';
import { GateError } from './gate.error.ts';
import type { GateConfig } from './gate.options.ts';

/** After a call finds no Fairline, checks fail at once for this long, so that few requests wait for a timeout. */
const REST_MS = 2000;
const REPORT_EVERY_MS = 10_000;

async function problemIn(response: Response): Promise<Partial<Problem>> {
  const body = (await response.json().catch(() => null)) as Partial<Problem> | null;
  return body?.code && body.detail ? body : {};
}

/** The site's calls to Fairline. Each rejects with a {@link GateError}. */
export class FairlineApi {
  private readonly config: GateConfig;
  private rest: { untilMs: number; error: GateError } | undefined;
  private reportedAtMs = 0;

  constructor(config: GateConfig) {
    this.config = config;
  }

  async keys(): Promise<JSONWebKeySet> {
    this.failWhileResting();
    return (await this.call('/.well-known/jwks.json')) as JSONWebKeySet;
  }

  async check(credentials: string[]): Promise<GateVerdict> {
    this.failWhileResting();
    return (await this.visit('check', { credentials })) as GateVerdict;
  }

  /** Undefined for a code that is used, old or made up. */
  async redeem(code: string): Promise<string | undefined> {
    if (!/^[!-~]{1,128}$/.test(code)) return undefined;
    return ((await this.visit('redeem', { code }, 'unauthorized')) as RedeemedCode | undefined)?.visit;
  }

  async finish(credentials: string[]): Promise<void> {
    await this.visit('finish', { credentials });
  }

  /** Throws the last failure if Fairline was unreachable a moment ago. */
  failWhileResting(): void {
    if (this.rest && Date.now() < this.rest.untilMs) throw this.rest.error;
  }

  private visit(action: string, body: object, expected?: Problem['code']): Promise<unknown> {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    };
    return this.call(`/v1/queues/${this.config.queue}/visit/${action}`, init, expected);
  }

  private async call(path: string, init?: RequestInit, expected?: Problem['code']): Promise<unknown> {
    const url = this.config.internalUrl + path;
    const signal = AbortSignal.timeout(this.config.timeoutMs);
    let response: Response;
    try {
      response = await fetch(url, { ...init, signal, redirect: 'manual' });
      this.rest = undefined;
      if (response.status === 204) return undefined;
      if (response.ok && response.headers.get('content-type')?.includes('json')) return await response.json();
    } catch (cause) {
      throw this.outage(new GateError('unreachable', `${url} did not answer.`, { cause }));
    }
    const { code, detail } = await problemIn(response);
    if (expected && code === expected) return undefined;
    const answered = `${url} answered ${response.status}`;
    if (response.status >= 500 || response.status === 429) {
      const kind = code || response.status === 429 ? 'unavailable' : 'unreachable';
      throw this.outage(new GateError(kind, `${answered}. ${detail ?? ''}`.trim()));
    }
    throw new GateError(
      'misconfigured',
      `${answered}. ${detail ?? 'That is not Fairline: check url and internalUrl.'}`,
    );
  }

  private outage(error: GateError): GateError {
    if (error.code === 'unreachable') this.rest = { untilMs: Date.now() + REST_MS, error };
    if (Date.now() - this.reportedAtMs >= REPORT_EVERY_MS) {
      this.reportedAtMs = Date.now();
      this.config.onError(error);
    }
    return error;
  }
}
