import { EPOCH_MS } from '../tickets/ticket-id.ts';

const DAY_MS = 86_400_000;

/** A stretch of time, in milliseconds since the stamp's epoch, that lies within one local day. */
export interface Day {
  /** The local date, as days since 2026-01-01. */
  day: number;
  from: number;
  until: number;
}

/** The day's date as YYYYMMDD. */
export function dateOfDay(day: number): string {
  return new Date(EPOCH_MS + day * DAY_MS).toISOString().slice(0, 10).replaceAll('-', '');
}

/** The day of a date in the form YYYYMMDD, or NaN. */
export function dayOfDate(date: string): number {
  const day = (Date.parse(date.replace(/(....)(..)(..)/, '$1-$2-$3')) - EPOCH_MS) / DAY_MS;
  // Date.parse takes 30 February for a day in March.
  return day >= 0 && dateOfDay(day) === date ? day : NaN;
}

/** Gives the local day at a time since the stamp's epoch. */
export function localDays(timeZone: string): (time: number) => number {
  const dates = new Intl.DateTimeFormat('en-US', {
    timeZone,
    year: 'numeric',
    month: 'numeric',
    day: 'numeric',
  });
  return (time) => (Date.parse(`${dates.format(EPOCH_MS + time)} UTC`) - EPOCH_MS) / DAY_MS;
}

/** The rest of the local day at `time`, and the next day, since one batch can cross midnight. */
export function daysFrom(time: number, timeZone: string): Day[] {
  const dayAt = localDays(timeZone);
  // Days last 23 to 25 hours and some have no 00:00, so midnight is found by bisection.
  const restOfDay = (from: number): Day => {
    const day = dayAt(from);
    let [within, until] = [from, from + 2 * DAY_MS];
    while (until - within > 1) {
      const middle = Math.floor((within + until) / 2);
      if (dayAt(middle) > day) until = middle;
      else within = middle;
    }
    return { day, from, until };
  };
  const today = restOfDay(time);
  return [today, restOfDay(today.until)];
}

/** What is wrong with a time zone's name, if anything. */
export function timeZoneFault(timeZone: string): string | undefined {
  if (/^([+-]|(?!UTC|GMT)[a-z]{3}$)/i.test(timeZone)) return 'an offset or abbreviation is ambiguous';
  try {
    new Intl.DateTimeFormat('en-US', { timeZone });
    return undefined;
  } catch {
    return 'no zone has that name';
  }
}
