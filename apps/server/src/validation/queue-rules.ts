import { QUEUE_NAME } from '#protocol';
import { listOf, objectOf, rule, type Rule, text } from './rules.ts';

export const MAX_AT_ONCE = 1000;

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)$/i;

/** The name of a queue or a lane. */
export const NAME = rule(
  { type: 'string', pattern: QUEUE_NAME.source },
  'a name of 1 to 64 lower-case letters, digits, "-" or "_"',
  (value) => typeof value === 'string' && QUEUE_NAME.test(value),
);

const lanes = listOf(NAME, 1, 8);

export const LANES: Rule = {
  schema: { ...lanes.schema, uniqueItems: true },
  check: (value, name) =>
    lanes.check(value, name) ??
    (new Set(value as string[]).size < (value as string[]).length
      ? `${name} must not name a lane twice`
      : undefined),
};

/** Without an offset a time would depend on the server's zone. `Date` would roll 30 February over into March. */
export const INSTANT = rule(
  { type: 'string', format: 'date-time' },
  'an ISO 8601 time with an offset, such as "2027-03-01T10:00:00+09:00"',
  (value) => {
    const date = typeof value === 'string' && !Number.isNaN(Date.parse(value)) && ISO_TIME.exec(value)?.[1];
    return typeof date === 'string' && new Date(date).toISOString().startsWith(date);
  },
);

export function visitorList(required: string[]): Rule {
  return listOf(objectOf({ userId: text(1, 256), lane: NAME }, required), 1, MAX_AT_ONCE);
}
