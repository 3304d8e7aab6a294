import {
  ALIAS_LANGUAGES,
  type AliasLanguage,
  QUEUE_STATUSES,
  type QueueSettings,
  type QueueStatus,
} from '#protocol';
import { numberFormatFault, timeZoneFault } from '#queue';
import { Field } from '../validation/field.decorator.ts';
import { oneOf, text, textThat, wholeNumber } from '../validation/rules.ts';

const YEAR_SECONDS = 365 * 86_400;
const nullable = true;

export class SettingsDto implements Partial<QueueSettings> {
  @Field(text(1, 200), 'Shown to visitors.')
  title?: string;

  @Field(text(0, 2000), 'Shown to visitors, live.', { nullable })
  message?: string | null;

  @Field(oneOf(QUEUE_STATUSES), 'While paused only a drain admits. Closed also refuses new joins.')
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
}
