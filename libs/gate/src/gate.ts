import { parseCookie, stringifySetCookie } from 'cookie';
import { isPageLoad, PASS_HEADER, waitingUrl } from '#protocol';
import { type GateConfig, type GateOptions, readOptions } from './gate.options.ts';
import * as replies from './gate.replies.ts';
import { readHandoff, withMarker } from './handoff.address.ts';
import { VisitChecker } from './visit.checker.ts';
import type { Visitor } from './visitor.headers.ts';

/** The cookie only has to outlive the visit, whose end Fairline decides. */
const COOKIE_SECONDS = 7 * 86_400;
/** The longest that Fairline reads. */
const MAX_CREDENTIAL_LENGTH = 4096;

/** What the gate needs to know of a request, in any framework. */
export interface GateRequest {
  method: string;
  /** Such as `https://shop.example`. */
  origin: string;
  /** The path and query, as they were sent. */
  target: string;
  /** Takes a name in lower case. */
  header: (name: string) => string | undefined;
}

export type GateDecision = { allowed: true; visitor: Visitor } | { allowed: false; reply: replies.GateReply };

function answer(reply: replies.GateReply): GateDecision {
  return { allowed: false, reply };
}

/**
 * The core of every adapter.
 *
 * @example
 * const gate = new Gate({ url: 'https://queue.example', queue: 'sale' });
 * const decision = await gate.decide({ method, origin, target, header });
 */
export class Gate {
  private readonly config: GateConfig;
  private readonly visits: VisitChecker;
  private readonly cookieName: string;

  constructor(options: GateOptions) {
    this.config = readOptions(options);
    this.visits = new VisitChecker(this.config);
    this.cookieName = `fairline-site.${this.config.queue}`;
  }

  /** Lets a request in, renewing its visit, or gives the reply. Rejects if the options name no queue of a Fairline. */
  async decide(request: GateRequest): Promise<GateDecision> {
    const { method, target } = request;
    const origin = this.config.siteUrl ?? URL.parse(request.origin)?.origin;
    if (!origin?.startsWith('http') || !target.startsWith('/')) return answer(replies.badAddress());

    const { address, code, hasFreshMarker } = readHandoff(origin + target);
    const isHandoff = method === 'GET' && address !== origin + target;
    const visit = isHandoff && code && (await this.visits.redeem(code));
    if (visit) return answer(replies.redirect(withMarker(address), this.cookie(visit, origin)));

    const isExempt = this.config.isExempt(target.replace(/\?.*/s, ''));
    const standing = isExempt ? {} : await this.visits.standing(this.credentials(request));
    if (typeof standing === 'object')
      return isHandoff ? answer(replies.redirect(address)) : { allowed: true, visitor: standing };
    if (standing === 'wait' && hasFreshMarker)
      return answer(replies.cookiesBlocked(request.header('accept-language')));
    return answer(this.turnAway(request, standing, origin, address));
  }

  /** Ends the request's visit and frees its slot. False if it has none, or if Fairline could not be told. */
  finish(request: Pick<GateRequest, 'header'>): Promise<boolean> {
    return this.visits.finish(this.credentials(request));
  }

  private turnAway(
    { method, header }: GateRequest,
    standing: 'wait' | 'retry',
    origin: string,
    address: string,
  ): replies.GateReply {
    const pageLoad = isPageLoad(header('sec-fetch-mode'), header('accept'));
    // A form or a background request cannot be repeated after the wait, so its sender returns to the page.
    const referer = pageLoad && method === 'GET' ? undefined : header('referer');
    const page = referer?.startsWith(`${origin}/`) ? referer : undefined;
    if (standing === 'retry')
      return pageLoad ? replies.retryPage(header('accept-language'), page) : replies.retryLater();
    const location = waitingUrl(this.config.url, this.config.queue, page ?? address, true);
    return pageLoad ? replies.redirect(location) : replies.mustWait(location);
  }

  private credentials({ header }: Pick<GateRequest, 'header'>): string[] {
    const shown = [header(PASS_HEADER), parseCookie(header('cookie') ?? '')[this.cookieName]];
    return shown.filter((text): text is string => !!text && text.length <= MAX_CREDENTIAL_LENGTH);
  }

  private cookie(value: string, origin: string): string {
    const flags = { httpOnly: true, sameSite: 'lax', secure: origin.startsWith('https:') } as const;
    return stringifySetCookie({ name: this.cookieName, value, path: '/', maxAge: COOKIE_SECONDS, ...flags });
  }
}
