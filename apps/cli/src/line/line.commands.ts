import { type Command, Option } from 'commander';
import type { Queue, Ticket } from '#protocol';
import { wholeNumber } from '../arguments.ts';
import { Failure } from '../failure.ts';
import { confirm, type Confirmable } from '../terminal/confirmation.ts';
import { progressBar } from '../terminal/progress-bar.ts';
import { grouped } from '../terminal/wording.ts';
import { queueVerb, type Session, withSession, YES } from '../verb.ts';
import { keyOption, type Resumable, resumably, withProgress } from './long-operation.ts';
import { ticketTable } from './ticket.view.ts';

/** The most that the API admits in one request. */
const STEP = 1_000;
const MOST_LISTED = 20;

interface DrainOptions extends Confirmable, Resumable {
  count?: number;
  all?: boolean;
  desk?: string;
}

const summary = (admitted: number, waiting: number): string =>
  `Admitted ${grouped(admitted)}; ${grouped(waiting)} still waiting.`;

async function drainCount(
  { api, show, json }: Session,
  queue: string,
  wanted: number,
  options: DrainOptions,
): Promise<void> {
  const reply = { admitted: [] as Ticket[], waiting: 0 };
  let done = 0;
  await resumably(api, options, async (key) => {
    for (let step = 0; ; step++) {
      const count = Math.min(STEP, wanted - done);
      const { admitted, waiting } = await api
        .send<typeof reply>('POST', `${queue}/drain`, {
          body: { count, desk: options.desk },
          key: `${key}/${step}`,
        })
        .catch((error: Failure) => {
          if (done > 0) error.advice.push(`${grouped(done)} were admitted before this.`);
          throw error;
        });
      done += admitted.length;
      reply.waiting = waiting;
      if (json || done <= MOST_LISTED) reply.admitted.push(...admitted);
      if (done >= wanted || admitted.length === 0 || waiting === 0) return;
      progressBar.draw(done, Math.min(wanted, done + waiting));
    }
  });
  await show(reply, async () => [
    ...(reply.admitted.length > 0 ? await ticketTable(reply.admitted) : []),
    summary(done, reply.waiting),
  ]);
}

interface Emptying {
  path: 'drain' | 'clear';
  body: object;
  /** How many tickets it applies to. */
  remainingIn: (queue: Queue) => number;
  question: (count: string) => string;
}

async function empty<Reply>(
  { api }: Session,
  queue: string,
  options: Confirmable & Resumable,
  { path, body, remainingIn, question }: Emptying,
): Promise<Reply> {
  const read = (): Promise<Queue> => api.send('GET', queue);
  await confirm(options, async () => question(grouped(remainingIn(await read()))));
  return resumably(api, options, (key) =>
    withProgress(read, remainingIn, () => api.send<Reply>('POST', `${queue}/${path}`, { body, key })),
  );
}

async function drain(session: Session, queue: string, options: DrainOptions): Promise<void> {
  if (options.count) return drainCount(session, queue, options.count, options);
  if (!options.all) throw new Failure('badInput', 'Say how many to admit: --count <n>, or --all.');
  const reply = await empty<{ admittedCount: number; waiting: number }>(session, queue, options, {
    path: 'drain',
    body: { all: true, desk: options.desk },
    remainingIn: ({ counts }) => counts.waiting,
    question: (count) => `Admit all ${count} waiting in ${queue}, whatever its capacity?`,
  });
  await session.show(reply, () => [summary(reply.admittedCount, reply.waiting)]);
}

async function clear(
  session: Session,
  queue: string,
  options: Confirmable & Resumable & { reason?: string },
): Promise<void> {
  const reply = await empty<{ removedCount: number }>(session, queue, options, {
    path: 'clear',
    body: { reason: options.reason },
    remainingIn: ({ counts }) => counts.waiting + counts.away,
    question: (count) => `Remove all ${count} from the line of ${queue}? They lose their places.`,
  });
  await session.show(reply, () => [`Removed ${grouped(reply.removedCount)}.`]);
}

export function addLineCommands(program: Command): void {
  queueVerb(program, 'drain', 'admit the first in line, or all')
    .option('-n, --count <n>', 'admit this many', wholeNumber(1, 1_000_000_000))
    .addOption(new Option('--all', 'admit everyone who is waiting now').conflicts('count'))
    .option('--desk <label>', 'where they should go, such as 2')
    .addOption(keyOption())
    .option(...YES)
    .action(withSession(drain));
  queueVerb(program, 'clear', 'remove everyone in line; visits go on')
    .option('--reason <text>', 'shown to them, such as "Sold out"')
    .addOption(keyOption())
    .option(...YES)
    .action(withSession(clear));
}
