import { type ErrorCode, hasEnded, type Refusal } from '#protocol';
import type { Obstacle, PageState } from '#waiting-page';
import { brandingOf } from '../branding.ts';
import { languageOf } from '../language.ts';
import type { Arrival } from './arrival.ts';
import type { Held } from './page.flow.ts';

/** Slow enough to read and use a page that has no script. */
const READING_SECONDS = 5;

const OBSTACLES: Partial<Record<ErrorCode, { obstacle: Obstacle; refreshSeconds?: number }>> = {
  queue_closed: { obstacle: 'closed', refreshSeconds: 5 },
  queue_full: { obstacle: 'full', refreshSeconds: 15 },
  queue_not_found: { obstacle: 'unknown', refreshSeconds: 5 },
  rate_limited: { obstacle: 'busy', refreshSeconds: 15 },
  invite_required: { obstacle: 'invite' },
  invalid_request: { obstacle: 'bad-link' },
};
const OUTAGE = { obstacle: 'unavailable', refreshSeconds: 5 } as const;

export function presentPage({ queue, query, request, config, summary, cookies }: Arrival): PageState {
  const name = encodeURIComponent(queue);
  const { logo } = brandingOf(config);
  const settings = config?.settings;
  return {
    language: languageOf(query.get('lang'), request.headers['accept-language']),
    name,
    query: query.toString(),
    queue: settings
      ? {
          title: settings.title,
          message: settings.message,
          status: settings.status,
          opensInSeconds: summary?.opensInSeconds ?? null,
        }
      : null,
    logoUrl: logo && `${name}/logo?v=${logo.version}`,
    returns: !!query.get('return'),
    proof: cookies.proof,
  };
}

export function presentTicket(
  arrival: Arrival,
  { ticket: { token, ...ticket }, ticketAgeMs }: Held,
): PageState {
  const { awaySeconds, claimSeconds } = arrival.config?.settings ?? {};
  const presenceSeconds = Math.floor(Math.min(awaySeconds ?? Infinity, claimSeconds ?? Infinity) / 3);
  const refreshSeconds = Math.max(ticket.pollAfterSeconds, Math.min(READING_SECONDS, presenceSeconds));
  const live = !hasEnded(ticket.state) && { token, refreshSeconds, startRank: arrival.cookies.startRank };
  return { ...presentPage(arrival), ticket, ticketAgeMs, ...live };
}

/** The queue's `inviteUrl`, with this page's full address as `return`. */
function inviteUrlOf(arrival: Arrival): string | undefined {
  const { config, publicUrl, query } = arrival;
  if (!config?.settings.inviteUrl) return undefined;
  // Without a handoff the page is mounted on the site that it returns to, which is where its cookies are.
  const site = query.get('handoff') === 'code' ? null : URL.parse(query.get('return') ?? '');
  const origin = site?.host === arrival.request.host ? site.origin : publicUrl.origin;
  const url = new URL(config.settings.inviteUrl);
  url.searchParams.set('return', `${origin}${publicUrl.pathname.replace(/\/$/, '')}/q/${arrival.address()}`);
  return url.href;
}

export function presentRefusal(
  arrival: Arrival,
  { code, message, retryAfterSeconds = 0 }: Refusal,
): PageState {
  const { obstacle, refreshSeconds } = OBSTACLES[code] ?? OUTAGE;
  return {
    ...presentPage(arrival),
    obstacle,
    refreshSeconds: refreshSeconds && Math.max(refreshSeconds, retryAfterSeconds),
    detail: obstacle === 'bad-link' ? message : undefined,
    inviteUrl: obstacle === 'invite' ? inviteUrlOf(arrival) : undefined,
  };
}
