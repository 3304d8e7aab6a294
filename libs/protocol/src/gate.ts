/** The request header in which a single-page app shows its pass. */
export const PASS_HEADER = 'fairline-pass';
/** The query parameter in which a code travels to a site on another host. */
export const CODE_PARAMETER = 'fairline_code';
/** A longer address is not remembered: the visitor returns to the site's front page. */
export const MAX_RETURN_LENGTH = 4096;

/** The audience of a visit credential. It is no queue's name, so a visit never passes for a pass. */
export function visitAudience(queue: string): string {
  return `visit:${queue}`;
}

/** Whether a request may go through to the site, and whose it is. In a bypass it may be nobody's. */
export interface GateVerdict {
  allowed: boolean;
  ticketId?: string;
  userId?: string;
}

/** What a code is swapped for: an ES256 JWT for the site's own cookie. Its `hardEnd` claim is in Unix seconds. */
export interface RedeemedCode {
  visit: string;
}

/** Whether a person is loading a page, and so can be sent to wait. Older browsers and plain http send no fetch mode. */
export function isPageLoad(fetchMode: string | null | undefined, accept: string | null | undefined): boolean {
  return fetchMode ? fetchMode === 'navigate' : (accept?.includes('text/html') ?? false);
}

/** The waiting page that returns to `url`. With `handoff` it hands the site a code for a cookie of its own. */
export function waitingUrl(baseUrl: string, queue: string, url: string, handoff = false): string {
  const target = url.length > MAX_RETURN_LENGTH ? `${new URL(url).origin}/` : url;
  return `${baseUrl}/q/${queue}?return=${encodeURIComponent(target)}${handoff ? '&handoff=code' : ''}`;
}
