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

/** What a typed number can mean under any of these formats, or as a bare sequence. Case and zeros do not matter. */
export function readNumber(text: string, formats: readonly string[]): NumberParts[] {
  const literally = (part: string): string => part.split('{date}').map(RegExp.escape).join('(?<date>\\d{8})');
  return [...formats.slice(-20), '{seq}'].flatMap((format) => {
    const [before = '', , after = ''] = format.trim().split(SEQUENCE);
    let dates = 0;
    const pattern = `^#?${literally(before)}(?<sequence>\\d{1,15})${literally(after)}$`.replaceAll(
      '?<date>',
      (name) => (dates++ ? '' : name),
    );
    const { date, sequence } = new RegExp(pattern, 'i').exec(text.trim())?.groups ?? {};
    const day = date === undefined ? undefined : dayOfDate(date);
    return sequence === undefined || !((day ?? 0) >= 0) ? [] : [{ day, sequence: Number(sequence) }];
  });
}
