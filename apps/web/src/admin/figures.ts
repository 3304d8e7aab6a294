const COUNT = new Intl.NumberFormat('en');
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const UNITS = [
  ['d', 86_400],
  ['h', 3_600],
  ['min', 60],
  ['s', 1],
] as const;

export const OWN_ZONE = CLOCK.resolvedOptions().timeZone;

export function countText(count: number): string {
  return COUNT.format(count);
}

/** The largest unit and the next, such as "2 h 5 min". Past five minutes, no wait is good to the second. */
export function durationText(exactSeconds: number): string {
  const seconds = exactSeconds > 300 ? Math.round(exactSeconds / 60) * 60 : Math.round(exactSeconds);
  const first = UNITS.findIndex(([, size]) => seconds >= size);
  if (first < 0) return '0 s';
  return UNITS.map(([unit, size], i) => ({
    unit,
    amount: Math.floor((seconds % (UNITS[i - 1]?.[1] ?? Infinity)) / size),
  }))
    .slice(first, first + 2)
    .filter(({ amount }) => amount > 0)
    .map(({ amount, unit }) => `${amount} ${unit}`)
    .join(' ');
}

/** In the operator's zone, with the date unless it is today's. */
export function timeText(time: string | Date): string {
  const date = new Date(time);
  return (date.toDateString() === new Date().toDateString() ? CLOCK : MOMENT).format(date);
}

/** Takes "12000", "12,000" and "12 000". "12.000" and "1,5" could mean two things, so they are refused. */
export function readCount(text: string): number {
  const plain = text.normalize('NFKC').trim();
  if (!/^(\d+|\d{1,3}([, ]\d{3})+)$/.test(plain)) throw new Error('Enter a whole number, such as 1200.');
  return Number(plain.replace(/\D/g, ''));
}

export function readList(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}
