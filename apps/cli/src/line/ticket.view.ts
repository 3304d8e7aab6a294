import type { Ticket } from '#protocol';
import { tableOf } from '../terminal/table.ts';
import { localTime } from '../terminal/wording.ts';

export function ticketName({ number, alias }: Ticket): string {
  return `${number} (${alias})`;
}

export function ticketTable(tickets: Ticket[]): Promise<string[]> {
  const hasLanes = tickets.some(({ lane }) => lane !== 'general');
  return tableOf(tickets, {
    RANK: ({ rank }) => rank,
    NUMBER: ({ number }) => number,
    ALIAS: ({ alias }) => alias,
    STATE: ({ state }) => state,
    DESK: ({ desk }) => desk,
    LANE: ({ lane }) => (hasLanes ? lane : null),
    JOINED: ({ joinedAt }) => localTime(new Date(joinedAt)),
    ID: ({ id }) => id,
    USER: ({ userId }) => userId,
    REASON: ({ reason }) => reason,
  });
}
