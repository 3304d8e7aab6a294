const DAY_MS = 86_400_000;
const PADDED = Array.from({ length: 1000 }, (_, n) => String(n).padStart(3, '0'));
const TWO_DIGITS = PADDED.slice(0, 60).map((digits) => digits.slice(1));

let lastDay = NaN;
let lastDate = '';

/** Equals `toISOString()`, which alone costs a twentieth of a read. Most times fall on the same day as the last. */
export function isoTime(ms: number): string {
  const day = Math.floor(ms / DAY_MS);
  if (day !== lastDay) [lastDay, lastDate] = [day, new Date(ms).toISOString().slice(0, 11)];
  const time = ms - day * DAY_MS;
  const part = (unitMs: number): string => TWO_DIGITS[Math.floor(time / unitMs) % 60] as string;
  return `${lastDate}${part(3_600_000)}:${part(60_000)}:${part(1000)}.${PADDED[time % 1000]}Z`;
}
