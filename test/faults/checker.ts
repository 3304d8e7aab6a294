import { hasEnded, type Ticket } from '#protocol';
import { type Exchange, type FinalQueue, issuesTickets, mayRetry, succeeded } from './history.ts';

export type Rule =
  'order' | 'once' | 'kept' | 'exact' | 'capacity' | 'pass' | 'pushed' | 'bounded' | 'errors';

export interface Violation {
  rule: Rule;
  detail: string;
}

/** One queue's history, in the order of the replies, beside its final state. */
interface Evidence {
  history: Exchange[];
  final: FinalQueue;
  byId: Map<string, Ticket>;
  /** When the first request about each subject was sent: a retry may find the effect of that one. */
  firstSentMs: (exchange: Exchange) => number;
  /** When each ticket's holder first asked to leave. */
  leavingMs: Map<string, number>;
}

type Check = (evidence: Evidence) => Iterable<string>;

const isBefore = (a: Ticket, b: Ticket): boolean => BigInt(a.id) < BigInt(b.id);
const idsOf = ({ tickets }: Exchange): string[] => tickets.map(({ id }) => id);

function* order({ history, final, firstSentMs }: Evidence): Iterable<string> {
  const joins = history.filter((exchange) => issuesTickets(exchange) && succeeded(exchange));
  const moments = joins
    .flatMap((join) => [
      { atMs: firstSentMs(join), join, isSending: true },
      { atMs: join.answeredMs, join, isSending: false },
    ])
    .sort((a, b) => a.atMs - b.atMs);
  let latest: Ticket | undefined;
  for (const { join, isSending } of moments) {
    for (const ticket of join.tickets) {
      if (!latest || isBefore(latest, ticket)) latest = isSending ? latest : ticket;
      else if (isSending)
        yield `${ticket.id} is ahead of ${latest.id}, which was answered before it was sent`;
    }
  }
  const line = final.tickets.filter(({ state }) => state === 'waiting');
  for (const tickets of [line, ...joins.map((join) => join.tickets)]) {
    for (const [i, ticket] of tickets.entries())
      if (i > 0 && !isBefore(tickets[i - 1] as Ticket, ticket)) yield `${ticket.id} is out of turn`;
  }
  for (const ticket of final.tickets) {
    if (line[0] && wasAdmitted(ticket) && isBefore(line[0], ticket))
      yield `${ticket.id} was admitted while ${line[0].id} waits`;
  }
}

function wasAdmitted({ state }: Ticket): boolean {
  return state === 'admitted' || state === 'finished';
}

/** Each request is retried until it is answered, so an effect that no reply names is a second effect. */
function* once({ history, final }: Evidence): Iterable<string> {
  const answers = new Map<string, string>();
  const issuedBy = new Map<string, string>();
  const drainedBy = new Map<string, string>();
  for (const exchange of history.filter(succeeded)) {
    const { subject, action } = exchange;
    const owners = issuesTickets(exchange) ? issuedBy : action === 'drain' ? drainedBy : undefined;
    if (!owners) continue;
    const answer = idsOf(exchange).join();
    if ((answers.get(subject) ?? answer) !== answer) yield `the key ${subject} got two different answers`;
    answers.set(subject, answer);
    for (const id of idsOf(exchange)) {
      if ((owners.get(id) ?? subject) !== subject) yield `${id} came from two ${action}s`;
      owners.set(id, subject);
    }
  }
  for (const ticket of final.tickets) {
    if (!issuedBy.has(ticket.id)) yield `${ticket.id} belongs to nobody`;
    if (final.capacity === null && wasAdmitted(ticket) && !drainedBy.has(ticket.id))
      yield `${ticket.id} was admitted, and no drain says so`;
  }
}

function* kept({ history, byId, leavingMs }: Evidence): Iterable<string> {
  const acknowledged = history.filter(succeeded);
  for (const id of new Set(acknowledged.filter(issuesTickets).flatMap(idsOf))) {
    const ticket = byId.get(id);
    if (!ticket) yield `${id} was acknowledged and is lost`;
    else if (hasEnded(ticket.state) !== leavingMs.has(id))
      yield `${id} is ${ticket.state}, against its holder's word`;
  }
  for (const id of acknowledged.filter(({ action }) => action === 'drain').flatMap(idsOf)) {
    const ticket = byId.get(id);
    if (ticket && !wasAdmitted(ticket)) yield `${id} was drained and is ${ticket.state}`;
  }
  for (const { status, subject } of history)
    if (status === 401 || status === 404) yield `the holder of ${subject} got ${status}`;
}

function* exact({ history, final }: Evidence): Iterable<string> {
  const line = final.tickets.filter(({ state }) => state === 'waiting');
  for (const [i, { id, rank }] of line.entries())
    if (rank !== i + 1) yield `${id} is at ${i + 1} with rank ${rank}`;
  for (const [state, count] of Object.entries(final.counts)) {
    const listed = final.tickets.filter((ticket) => ticket.state === state).length;
    if (listed !== count) yield `${count} are counted as ${state}, and ${listed} listed`;
  }
  if (final.joined !== final.tickets.length)
    yield `${final.joined} joined, and ${final.tickets.length} exist`;
  if (final.repaired > 0) yield `an audit repaired ${final.repaired} entries`;
  // The line only shortens ahead of a ticket, so no reply can have put it nearer the front than it ends.
  const lastRanks = new Map(line.map(({ id, rank }) => [id, rank ?? 0]));
  for (const { id, rank } of history.filter(issuesTickets).flatMap(({ tickets }) => tickets))
    if (rank !== null && rank < (lastRanks.get(id) ?? 0)) yield `${id} was told rank ${rank}, and fell back`;
}

function passesIn(history: Exchange[]): { ticket: Ticket; atMs: number }[] {
  return history.flatMap(({ tickets, answeredMs }) =>
    tickets.filter(({ pass }) => pass !== undefined).map((ticket) => ({ ticket, atMs: answeredMs })),
  );
}

/** A visitor is surely inside from their first pass until they ask to leave. */
function* capacity({ history, final, leavingMs }: Evidence): Iterable<string> {
  if (final.capacity === null) return;
  const inside = new Set<string>();
  for (const { ticket, atMs } of passesIn(history)) {
    inside.add(ticket.id);
    for (const id of inside) if ((leavingMs.get(id) ?? Infinity) <= atMs) inside.delete(id);
    if (inside.size > final.capacity) yield `${inside.size} held passes at once`;
  }
  const { admitted, waiting } = final.counts;
  if (waiting && admitted !== final.capacity)
    yield `${admitted} are inside at a capacity of ${final.capacity}`;
}

function* pass({ history, byId }: Evidence): Iterable<string> {
  const admissions = new Map<string, string | undefined>();
  for (const { id, admittedAt } of passesIn(history).map(({ ticket }) => ticket)) {
    const ticket = byId.get(id);
    if (!admissions.has(id)) admissions.set(id, ticket?.admittedAt ?? admittedAt);
    if (!ticket || !wasAdmitted(ticket)) yield `${id} got a pass and is ${ticket?.state ?? 'lost'}`;
    else if (admissions.get(id) !== admittedAt) yield `${id} got a pass for an admission that was made again`;
  }
}

const LONGEST_REPLY_MS = 10_000;

function* bounded({ history }: Evidence): Iterable<string> {
  for (const { action, sentMs, answeredMs } of history)
    if (answeredMs - sentMs > LONGEST_REPLY_MS)
      yield `a ${action} took ${Math.round(answeredMs - sentMs)} ms`;
}

function* errors({ history }: Evidence): Iterable<string> {
  for (const exchange of history)
    if (!succeeded(exchange) && !mayRetry(exchange)) yield `a ${exchange.action} got ${exchange.status}`;
}

const CHECKS = { order, once, kept, exact, capacity, pass, bounded, errors } satisfies Record<string, Check>;

function earliestBySubject(history: Exchange[]): Map<string, number> {
  const earliest = new Map<string, number>();
  for (const { subject, sentMs } of history)
    earliest.set(subject, Math.min(sentMs, earliest.get(subject) ?? sentMs));
  return earliest;
}

/** What a queue's history and final state show to have gone wrong. It trusts no clock but the caller's. */
export function checkQueue(everything: Exchange[], final: FinalQueue): Violation[] {
  const history = everything.filter(({ queue }) => queue === final.name);
  const sent = earliestBySubject(history);
  const evidence: Evidence = {
    history,
    final,
    byId: new Map(final.tickets.map((ticket) => [ticket.id, ticket])),
    firstSentMs: ({ subject, sentMs }) => sent.get(subject) ?? sentMs,
    leavingMs: earliestBySubject(history.filter(({ action }) => action === 'leave')),
  };
  return Object.entries(CHECKS).flatMap(([rule, check]) =>
    [...check(evidence)].map((detail) => ({ rule: rule as Rule, detail: `${final.name}: ${detail}` })),
  );
}
