import { type Command, InvalidArgumentError, Option } from 'commander';
import { hasEnded, type Ticket, TICKET_STATES, type TicketPage, type TicketState } from '#protocol';
import type { AdminApi } from '../api/admin.api.ts';
import { wholeNumber } from '../arguments.ts';
import { Failure } from '../failure.ts';
import { confirm, type Confirmable } from '../terminal/confirmation.ts';
import { warn } from '../terminal/output.ts';
import { queueVerb, type Session, withSession, YES } from '../verb.ts';
import { ticketName, ticketTable } from './ticket.view.ts';

const LARGEST_PAGE = 1_000;

type LookUp = Partial<Record<'userId' | 'number' | 'alias', string>>;

interface ListOptions extends LookUp {
  state?: TicketState;
  limit?: number;
  cursor?: string;
  all?: boolean;
}

/** An unset shell variable must not turn a look-up into a list. */
function someText(text: string): string {
  if (text) return text;
  throw new InvalidArgumentError('It must not be empty.');
}

function ticketId(text: string): string {
  if (/^\d{10,20}$/.test(text.trim())) return text.trim();
  throw new InvalidArgumentError('An id is a long number. Otherwise use --number, --alias or --user-id.');
}

function takingLookUps(command: Command): Command {
  return command
    .option('--number <number>', 'by daily number, in full or as its bare count', someText)
    .option('--alias <alias>', 'by alias', someText)
    .option('--user-id <id>', "by the site's user id", someText);
}

async function list({ api, show, json }: Session, queue: string, options: ListOptions): Promise<void> {
  const { userId, number, alias, state, all, limit = all ? LARGEST_PAGE : undefined } = options;
  const isLookUp = (userId ?? number ?? alias) !== undefined;
  let { cursor } = options;
  do {
    const query = { userId, number, alias, state, cursor, limit: limit?.toString() };
    const page = await api.send<TicketPage>('GET', `${queue}/tickets`, { query });
    await show(page, () => {
      if (page.tickets.length > 0) return ticketTable(page.tickets);
      if (query.cursor) return [];
      return [isLookUp ? 'No ticket matches.' : `No ticket is ${state ?? 'waiting'}.`];
    });
    cursor = page.nextCursor ?? undefined;
  } while (all && cursor);
  if (cursor && !json) warn(['There are more: --all lists every one.']);
}

async function find(api: AdminApi, queue: string, query: LookUp): Promise<Ticket> {
  const { tickets } = await api.send<TicketPage>('GET', `${queue}/tickets`, { query });
  const live = tickets.filter(({ state }) => !hasEnded(state));
  if (live.length > 1)
    throw new Failure('refused', 'Several tickets match. Give the id of one:', ...(await ticketTable(live)));
  const ticket = live[0] ?? tickets[0];
  if (!ticket) throw new Failure('refused', `No ticket of ${queue} matches.`);
  return ticket;
}

async function remove(
  { api, show }: Session,
  queue: string,
  id: string | undefined,
  options: LookUp & Confirmable & { reason?: string },
): Promise<void> {
  const { userId, number, alias, reason } = options;
  if ([id, userId, number, alias].filter(Boolean).length !== 1)
    throw new Failure('badInput', 'Name the ticket by one of: its id, --number, --alias, --user-id.');
  const found = id
    ? await api.send<Ticket>('GET', `${queue}/tickets/${id}`)
    : await find(api, queue, { userId, number, alias });
  const wasLive = !hasEnded(found.state);
  if (wasLive) await confirm(options, () => `Remove ${ticketName(found)}, who is ${found.state}?`);
  const ticket = await api.send<Ticket>('DELETE', `${queue}/tickets/${found.id}`, { body: { reason } });
  await show(ticket, () => [
    wasLive && ticket.state === 'removed'
      ? `Removed ${ticketName(ticket)}.`
      : `${ticketName(ticket)} had already ended: ${ticket.state}.`,
  ]);
}

export function addTicketCommands(program: Command): void {
  takingLookUps(queueVerb(program, 'tickets', 'list tickets, or look one up'))
    .addOption(new Option('--state <state>', 'for a list, waiting by default').choices(TICKET_STATES))
    .option('--limit <count>', 'the size of a page, 100 by default', wholeNumber(1, LARGEST_PAGE))
    .option('--cursor <cursor>', 'start at the nextCursor of an earlier --json')
    .option('--all', 'print every page')
    .action(withSession(list));
  takingLookUps(queueVerb(program, 'remove', 'remove one ticket'))
    .argument('[id]', "the ticket's id", ticketId)
    .option('--reason <text>', 'shown to its holder')
    .option(...YES)
    .action(withSession(remove));
}
