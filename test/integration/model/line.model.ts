import { hasEnded, TICKET_STATES, type JoinedTicket, type Ticket, type TicketState } from '#protocol';
import { lotOf } from '../../../libs/queue/src/lottery/draw.ts';
import { at } from '../sequences.ts';

/** Time moves in hundreds of seconds, so each of these limits is often met exactly. */
export const TIMES = { awaySeconds: 600, claimSeconds: 300, graceSeconds: 900, visitSeconds: 800 };
const ABSENT_SECONDS = TIMES.awaySeconds + TIMES.awaySeconds / 6;

export interface Place {
  id: string;
  token: string;
  /** What makes a repeated join the same visitor: a key or a user id, each under its own prefix. */
  visitor: string | undefined;
  userId: string | undefined;
  lane: string;
  /** Infinity outside a lottery. */
  lot: number;
  state: TicketState;
  /** When it took its state or, while it waits, was last seen. */
  since: number;
  unclaimed: boolean;
  /** Every rank that this place has had. A watcher may skip some, and is never pushed another. */
  ranksHeld: Set<number>;
}

type View = Pick<Ticket, 'id' | 'state' | 'rank' | 'lane'>;

/** The queue as a plain array in arrival order: slow, and plainly right. Times are Unix seconds. */
export class LineModel {
  readonly places: Place[] = [];
  /** What has happened, to show that the random steps reach the cases that matter. */
  readonly events = new Set<string>();
  now = 0;
  lanes = ['general'];
  capacity: number | null = null;
  paused = false;
  opensAt: number | null = null;
  seed = '';

  get beforeOpening(): boolean {
    return this.opensAt !== null && this.now < this.opensAt;
  }

  inState(...states: TicketState[]): Place[] {
    return this.places.filter(({ state }) => states.includes(state));
  }

  /** The one place that says who is ahead of whom: by lane, then by lot, then by arrival. */
  waiting(): Place[] {
    const byLot = this.inState('waiting').sort((a, b) => (a.lot === b.lot ? 0 : a.lot - b.lot));
    return this.lanes.flatMap((lane) => byLot.filter((place) => place.lane === lane));
  }

  /** The fields that a ticket must have now. */
  view(place: Place): View {
    const { id, state, lane } = place;
    const rank = state === 'waiting' && !this.beforeOpening ? this.waiting().indexOf(place) + 1 : null;
    return { id, state, rank, lane };
  }

  counts(): Record<string, number> {
    return Object.fromEntries(TICKET_STATES.map((state) => [state, this.inState(state).length]));
  }

  heldBy(visitor: string | undefined): Place | undefined {
    if (visitor === undefined) return undefined;
    return this.places.find((place) => place.visitor === visitor && !hasEnded(place.state));
  }

  /** The server picks ids, tokens and draws, so a new place takes them from the reply. */
  add(
    { id, token, draw }: JoinedTicket,
    entrant: Partial<Pick<Place, 'visitor' | 'userId' | 'lane'>> = {},
  ): Place {
    expect(draw !== undefined).toBe(this.beforeOpening);
    const { visitor, userId, lane = at(this.lanes, -1) } = entrant;
    const lot = draw === undefined ? Infinity : lotOf(this.seed, draw);
    if (draw === undefined && this.waiting().some((other) => other.lane === lane && other.lot < Infinity)) {
      this.events.add('a latecomer joins behind a lottery');
    }
    const fresh = {
      state: 'waiting',
      since: this.now,
      unclaimed: false,
      ranksHeld: new Set<number>(),
    } as const;
    const place: Place = { id, token, visitor, userId, lane, lot, ...fresh };
    this.places.push(place);
    this.noteRanks();
    return place;
  }

  /** Moves them all in one step, which no watcher may see half done. */
  move(places: Place[], state: TicketState): void {
    for (const place of places) {
      this.events.add(`${place.state} to ${state}`);
      if (this.beforeOpening) this.events.add(`${state} before an opening`);
      Object.assign(place, { state, since: this.now, unclaimed: false });
      if (state === 'waiting' && !this.lanes.includes(place.lane)) place.lane = at(this.lanes, -1);
    }
    this.noteRanks();
  }

  see(place: Place): void {
    if (place.state === 'waiting') place.since = this.now;
  }

  /** A read or a repeated join. Only the holder's own claims an admission. */
  show(place: Place, byHolder: boolean): void {
    if (place.state === 'away') this.move([place], 'waiting');
    this.see(place);
    if (byHolder) place.unclaimed = false;
  }

  /** Those who join an empty line are admitted in the same step, if there is room. */
  admitNewcomers(count: number, byHolder: boolean): void {
    if (count > 0 && this.waiting().length === count) this.#fillSlots(byHolder);
  }

  /** Does all that happens with no request. */
  settle(): void {
    const lasted = (state: TicketState, seconds: number) =>
      this.inState(state).filter(({ since }) => this.now - since >= seconds);
    this.noteRanks();
    this.move(lasted('admitted', TIMES.visitSeconds), 'expired');
    const lapsed = lasted('admitted', TIMES.claimSeconds).filter(({ unclaimed }) => unclaimed);
    if (this.capacity !== null) this.move(lapsed, 'away');
    this.#fillSlots(false);
    this.move(lasted('away', TIMES.graceSeconds), 'expired');
  }

  noteRanks(): void {
    if (!this.beforeOpening) this.waiting().forEach((place, index) => place.ranksHeld.add(index + 1));
  }

  #fillSlots(claimed: boolean): void {
    if (this.capacity === null || this.paused || this.beforeOpening) return;
    for (const place of this.waiting()) {
      if (this.inState('admitted').length >= this.capacity) return;
      const absent = this.now - place.since >= ABSENT_SECONDS;
      this.move([place], absent ? 'away' : 'admitted');
      place.unclaimed = !absent && !claimed;
    }
  }
}

/** What each action on one ticket leads to: a new state, no change or a refusal. `other` covers the states not named. */
export const TRANSITIONS = {
  leave: { waiting: 'left', away: 'left', admitted: 'finished', other: 'unchanged' },
  remove: { waiting: 'removed', away: 'removed', admitted: 'removed', other: 'unchanged' },
  admit: { waiting: 'admitted', away: 'admitted', admitted: 'admitted', other: 'conflict' },
  requeue: { waiting: 'unchanged', away: 'waiting', admitted: 'waiting', other: 'conflict' },
  finish: { admitted: 'finished', finished: 'unchanged', other: 'not_admitted' },
} as const;

export type Action = keyof typeof TRANSITIONS;
type Outcome = TicketState | 'unchanged' | 'conflict' | 'not_admitted';

export function outcomeOf(action: Action, state: TicketState, beforeOpening: boolean): Outcome {
  if (action === 'admit' && beforeOpening) return 'conflict';
  const row: Partial<Record<TicketState, Outcome>> & { other: Outcome } = TRANSITIONS[action];
  return row[state] ?? row.other;
}
