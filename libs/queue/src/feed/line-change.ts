import { type Place, placeOf } from '../tickets/ticket-record.ts';

export type LineChange =
  /** A ticket outside the line changed. */
  | { kind: 'touch'; key: string }
  /** The ticket at `place` entered or left the line; everyone behind it moves by `delta`. */
  | { kind: 'shift'; place: Place; delta: number }
  /** Everyone up to `place` in its lane left the line; everyone behind it moves by `delta`. */
  | { kind: 'front'; place: Place; delta: number }
  /** What changed is not known: every rank must be read again. */
  | { kind: 'reset' };

function decodeChange(text: string): LineChange {
  if (text === 'reset') return { kind: 'reset' };
  if (!text.includes(',')) return { kind: 'touch', key: text };
  const [kind, lane, score, key, delta] = text.split(',') as [
    'shift' | 'front',
    string,
    string,
    string,
    string,
  ];
  return { kind, place: placeOf(lane, score, key), delta: Number(delta) };
}

/** Decodes what lua/lib/feed.lua announces. */
export function decodeChanges(text: string): LineChange[] {
  return text === '' ? [] : text.split(' ').map(decodeChange);
}
