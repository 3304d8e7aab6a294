import { dateOfDay, dayOfDate } from './calendar.ts';

const SEQUENCE = /\{seq(?::([1-9]|1[0-5]))?\}/;

export type NumberFormat = (day: number, sequence: number) => string;

/** What is wrong with a `numberFormat`, if anything. */
export function numberFormatFault(format: string): string | undefined {
  const stray = /\{[^{}]*\}?|\}/.exec(format.replace(SEQUENCE, ' ').replaceAll('{date}', ' '))?.[0];
  if (stray && SEQUENCE.test(stray)) return 'it has {seq} more than once';
  if (stray)
    return `${JSON.stringify(stray)} is none of {date}, {seq} and {seq:width} with a width of 1 to 15`;
  return SEQUENCE.test(format) ? undefined : 'it lacks {seq} or {seq:width}';
}

/** A sequence too big for its width grows; it never wraps. */
export function compileNumberFormat(format: string): NumberFormat {
  const [before = '', width = '1', after = ''] = format.split(SEQUENCE);
  const digits = Number(width);
  let dated = { day: NaN, before, after };
  return (day, sequence) => {
    if (day !== dated.day) {
      const date = dateOfDay(day);
      dated = { day, before: before.replaceAll('{date}', date), after: after.replaceAll('{date}', date) };
    }
    return dated.before + String(sequence).padStart(digits, '0') + dated.after;
  };
}

export interface NumberParts {
  day?: number;
  sequence: number;
}

const BARE = '{seq}';
const PUNCTUATION = '[^\\p{L}\\p{N}]';

function patternOf(format: string): RegExp {
  const [before = '', , after = ''] = format.normalize('NFKC').split(SEQUENCE);
  // Next to a literal digit, only punctuation tells where the sequence starts or ends.
  const gap = PUNCTUATION + (/\d/.test(before + after) ? '+' : '*');
  const loosely = (part: string): string =>
    part
      .split('{date}')
      .map((literal) => literal.split(new RegExp(`${PUNCTUATION}+`, 'u')).join(gap))
      .join('(?<date>\\d{8})');
  let dates = 0;
  const pattern = `^[#\\s]*${loosely(before)}\\s*(?<sequence>\\d{1,15})\\s*${loosely(after)}$`;
  return new RegExp(
    pattern.replaceAll('?<date>', (name) => (dates++ ? '' : name)),
    'iu',
  );
}

/** What a typed number means in a format. Case, leading zeros, punctuation and full-width digits do not matter. */
function partsIn(format: string, text: string): NumberParts | undefined {
  const typed = text.normalize('NFKC').replace(/\s+/g, ' ');
  const { date, sequence } = patternOf(format).exec(typed)?.groups ?? {};
  const day = date === undefined ? undefined : dayOfDate(date);
  return sequence === undefined || Number.isNaN(day) ? undefined : { day, sequence: Number(sequence) };
}

/** What a typed number can mean under any of these formats, or as a bare sequence, and which numbers it `fits`. */
export function readNumber(
  text: string,
  formats: readonly string[],
): { meanings: NumberParts[]; fits: (number: string) => boolean } {
  const matching = [...formats.slice(-20), BARE].filter((format) => partsIn(format, text));
  return {
    meanings: matching.flatMap((format) => partsIn(format, text) ?? []),
    fits: (number) => matching.some((format) => format === BARE || partsIn(format, number)),
  };
}
