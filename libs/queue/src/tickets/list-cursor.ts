import { Refusal, type TicketState } from '#protocol';
import type { ListPlace } from '../scripts/script-types.ts';

const CURSOR = /^([a-z]+),([a-z0-9_-]*),(inf|-?\d{1,17}(?:\.\d{1,17})?(?:e\+?\d{1,2})?),([0-9a-f]{13})$/;

export function encodeCursor(state: TicketState, { lane, score, key }: ListPlace): string {
  return Buffer.from([state, lane, score, key].join()).toString('base64url');
}

export function decodeCursor(state: TicketState, cursor: string): ListPlace {
  const [, cursorState, lane = '', score = '', key = ''] =
    CURSOR.exec(Buffer.from(cursor, 'base64url').toString()) ?? [];
  if (cursorState !== state) {
    throw new Refusal('invalid_request', `cursor must be a nextCursor from a list of ${state} tickets.`);
  }
  return { lane, score, key };
}
