import {
  ALIAS_LANGUAGES,
  type AliasLanguage,
  QUEUE_STATUSES,
  type QueueSettings,
  type QueueStatus,
} from '#protocol';
import { numberFormatFault, timeZoneFault } from '#queue';
import { Field } from '../validation/field.decorator.ts';
import { COLOR, HEADER_NAME, LOGO, ORIGINS, RANGES, WEB_URL } from '../validation/gate-rules.ts';
import { INSTANT, LANES } from '../validation/queue-rules.ts';
import { oneOf, text, textThat, wholeNumber } from '../validation/rules.ts';

const YEAR_SECONDS = 365 * 86_400;
/** Polling once a second must stay under a third of an absence. */
const LEAST_ABSENCE_SECONDS = 4;
const nullable = true;

export class SettingsDto implements Partial<QueueSettings> {
  @Field(text(1, 200), 'Shown to visitors.')
  title?: string;

  @Field(text(0, 2000), 'Shown to visitors, live.', { nullable })
  message?: string | null;

  @Field(
    oneOf(QUEUE_STATUSES),
    'While paused only a drain admits. Closed also refuses new joins. Bypass lets everyone through the gate.',
  )
  status?: QueueStatus;

  @Field(wholeNumber(1, 1_000_000_000), 'Beyond this many waiting, a newcomer gets queue_full.', { nullable })
  maxWaiting?: number | null;

  @Field(wholeNumber(1, 1_000_000_000), 'New anonymous tickets for one address, per process.', { nullable })
  joinsPerMinutePerIp?: number | null;

  @Field(wholeNumber(1, YEAR_SECONDS), 'How long an admission lasts; null is until finished.', { nullable })
  visitSeconds?: number | null;

  @Field(wholeNumber(1, YEAR_SECONDS), 'How long an ended ticket can still be read.', { nullable })
  retentionSeconds?: number | null;

  @Field(
    textThat(text(1, 64), 'an IANA name such as "Asia/Seoul"', timeZoneFault),
    'Numbers restart at its midnight.',
  )
  timeZone?: string;

  @Field(textThat(text(1, 64), 'like "A-{date}-{seq:4}"', numberFormatFault), 'The format of daily numbers.')
  numberFormat?: string;

  @Field(oneOf(ALIAS_LANGUAGES), 'The language of new aliases.')
  aliasLanguage?: AliasLanguage;

  @Field(wholeNumber(1, 1_000_000_000), 'Admit automatically while fewer than this many are inside.', {
    nullable,
  })
  capacity?: number | null;

  @Field(wholeNumber(1, 1_000_000_000), 'Admit automatically, at most this many a minute.', { nullable })
  ratePerMinute?: number | null;

  @Field(wholeNumber(1, YEAR_SECONDS), 'Renewals stop this long after the admission.', { nullable })
  maxVisitSeconds?: number | null;

  @Field(wholeNumber(1, 86_400), 'The longest life of a pass.')
  passSeconds?: number;

  @Field(
    wholeNumber(LEAST_ABSENCE_SECONDS, YEAR_SECONDS),
    'Set aside a ticket that reaches the front unseen for this long.',
    { nullable },
  )
  awaySeconds?: number | null;

  @Field(
    wholeNumber(LEAST_ABSENCE_SECONDS, YEAR_SECONDS),
    'Set aside an admitted ticket whose holder does not show in this time.',
    { nullable },
  )
  claimSeconds?: number | null;

  @Field(wholeNumber(1, YEAR_SECONDS), 'How long an away ticket can still return to its place.')
  graceSeconds?: number;

  @Field(INSTANT, 'Joins before this time enter a lottery.', { nullable })
  opensAt?: string | null;

  @Field(LANES, 'Highest priority first. Anonymous visitors get the last.')
  lanes?: string[];

  @Field(oneOf([true, false]), 'Only invited visitors may join.')
  inviteOnly?: boolean;

  @Field(ORIGINS, "Sites, besides Fairline's own, that visitors may be sent back to.")
  allowedOrigins?: string[];

  @Field(WEB_URL, 'Where the page sends a visitor who needs an invite.', { nullable })
  inviteUrl?: string | null;

  @Field(HEADER_NAME, 'The header in which a trusted proxy names the signed-in user.', { nullable })
  userIdHeader?: string | null;

  @Field(RANGES, 'Addresses that pass the gate without a ticket.')
  bypassRanges?: string[];

  @Field(LOGO, 'Shown on the waiting page.', { nullable })
  logo?: string | null;

  @Field(COLOR, "The waiting page's accent.", { nullable })
  color?: string | null;

  @Field(oneOf([true, false]), 'Serve the "now serving" board.')
  publicBoard?: boolean;
}
