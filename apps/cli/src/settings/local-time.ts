import { localTime } from '../terminal/wording.ts';

const TIME = /^(\d{4}-\d\d-\d\d)(?:T|\s+)(\d\d?):(\d\d)(:\d\d)?(\.\d+)?\s*(Z|[+-]\d\d:?\d\d)?$/i;
const DAY_MS = 86_400_000;

function offsetText(minutesBehindUtc: number): string {
  const clock = new Date(Math.abs(minutesBehindUtc) * 60_000).toISOString().slice(11, 16);
  return `${minutesBehindUtc > 0 ? '-' : '+'}${clock}`;
}

/** ISO 8601 with an offset. A time with none gets the one that the operator's zone has on that day. */
export function withLocalOffset(typed: string): string {
  const [, date, hour = '', minute, second = ':00', fraction = '', offset] = TIME.exec(typed) ?? [];
  const wall = `${date}T${hour.padStart(2, '0')}:${minute}${second}`;
  const asUtc = new Date(`${wall}Z`);
  if (Number.isNaN(asUtc.getTime()) || !asUtc.toISOString().startsWith(wall))
    throw new Error(`must be a date and time such as "2027-03-01 10:00", not "${typed}"`);
  if (offset) return wall + fraction + offset.toUpperCase();

  // Around a change of the clocks, a time on the wall comes twice or never.
  const nearby = [-DAY_MS, DAY_MS].map((ms) => new Date(asUtc.getTime() + ms).getTimezoneOffset());
  const [fitting, other] = [...new Set(nearby)]
    .map(offsetText)
    .filter((each) => localTime(new Date(wall + each)) === wall.replace('T', ' '));
  if (!fitting) throw new Error(`"${typed}" does not exist here: the clocks skip it`);
  if (other) throw new Error(`"${typed}" comes twice here: add ${fitting} or ${other}`);
  return wall + fraction + fitting;
}
