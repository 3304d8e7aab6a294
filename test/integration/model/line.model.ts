import { hasEnded, TICKET_STATES, type TicketState } from '#protocol';

export interface Place {
  id: string;
  token: string;
  /** What makes a repeated join the same visitor: a key or a user id, each under its own prefix. */
  visitor: string | undefined;
  userId: string | undefined;
  state: TicketState;
  /** Every rank that this place has had. A watcher may skip some, and is never pushed another. */
  ranksHeld: Set<number>;
}

/** The queue as a plain array in arrival order: slow, and plainly right. */
export class LineModel {
  readonly places: Place[] = [];

  /** The one place that says who is ahead of whom. */
  waiting(): Place[] {
    return this.places.filter(({ state }) => state === 'waiting');
  }

  rankOf(place: Place): number | null {
    return place.state === 'waiting' ? this.waiting().indexOf(place) + 1 : null;
  }

  /** The fields that a ticket must have now. */
  view(place: Place): { id: string; state: TicketState; rank: number | null } {
    return { id: place.id, state: place.state, rank: this.rankOf(place) };
  }

  counts(): Record<string, number> {
    return Object.fromEntries(
      TICKET_STATES.map((state) => [state, this.places.filter((place) => place.state === state).length]),
    );
  }

  heldBy(visitor: string | undefined): Place | undefined {
    if (visitor === undefined) return undefined;
    return this.places.find((place) => place.visitor === visitor && !hasEnded(place.state));
  }

  /** The server picks ids and tokens, so a new place takes them from the reply. */
  add({ id, token }: { id: string; token: string }, visitor?: string, userId?: string): Place {
    const place: Place = { id, token, visitor, userId, state: 'waiting', ranksHeld: new Set() };
    this.places.push(place);
    this.#noteRanks();
    return place;
  }

  move(places: Place[], state: TicketState): void {
    for (const place of places) {
      place.state = state;
      this.#noteRanks();
    }
  }

  #noteRanks(): void {
    this.waiting().forEach((place, index) => place.ranksHeld.add(index + 1));
  }
}

/** What each action on one ticket leads to: a new state, no change or a refusal. `ended` covers the ends not named. */
export const TRANSITIONS = {
  leave: { waiting: 'left', admitted: 'finished', ended: 'unchanged' },
  remove: { waiting: 'removed', admitted: 'removed', ended: 'unchanged' },
  admit: { waiting: 'admitted', admitted: 'unchanged', ended: 'conflict' },
  requeue: { waiting: 'unchanged', admitted: 'waiting', ended: 'conflict' },
  finish: { waiting: 'not_admitted', admitted: 'finished', finished: 'unchanged', ended: 'not_admitted' },
} as const;

export type Action = keyof typeof TRANSITIONS;
type Outcome = TicketState | 'unchanged' | 'conflict' | 'not_admitted';

export function outcomeOf(action: Action, state: TicketState): Outcome {
  const row: Partial<Record<TicketState, Outcome>> & { ended: Outcome } = TRANSITIONS[action];
  return row[state] ?? row.ended;
}
