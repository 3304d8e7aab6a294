import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Queue, QueueActivity } from '#protocol';
import { queueName } from '../arguments.ts';
import { Failure } from '../failure.ts';
import { warn } from '../terminal/output.ts';
import { type Session, verb, withSession } from '../verb.ts';
import { activityLines, queueList } from './queue.view.ts';

const WATCH_MS = 1_000;
const CLEAR_SCREEN = '\x1b[H\x1b[J';

interface StatusOptions {
  watch?: boolean;
  settings?: boolean;
}

async function showQueues({ api, show }: Session): Promise<void> {
  const reply = await api.send<{ queues: Queue[] }>('GET', '');
  await show(reply, () => queueList(reply.queues));
}

/** Once it has worked, an outage is reported and outlasted. */
async function watch(session: Session, showOnce: (session: Session) => Promise<void>): Promise<never> {
  const show: Session['show'] = (reply, linesOf) =>
    session.show(reply, async () => {
      const lines = await linesOf();
      if (process.stdout.isTTY) process.stdout.write(CLEAR_SCREEN);
      return [...lines, ''];
    });
  await showOnce({ ...session, show });
  for (let inTouch = true; ;) {
    await sleep(WATCH_MS);
    try {
      await showOnce({ ...session, show });
      inTouch = true;
    } catch (error) {
      if (!(error instanceof Failure && error.kind === 'unreachable')) throw error;
      if (inTouch) warn([error.message, 'The figures above are out of date. Still trying.']);
      inTouch = false;
    }
  }
}

async function status(session: Session, queue: string | undefined, options: StatusOptions): Promise<void> {
  const showQueue = async ({ api, show }: Session): Promise<void> => {
    const activity = await api.send<QueueActivity>('GET', `${queue}/activity`);
    await show(activity, () => activityLines(activity, options.settings === true));
  };
  const showOnce = queue === undefined ? showQueues : showQueue;
  await (options.watch ? watch(session, showOnce) : showOnce(session));
}

export function addStatusCommands(program: Command): void {
  verb(program, 'queues', 'list the queues').action(withSession(showQueues));
  verb(program, 'status', 'show how a queue stands and moves')
    .argument('[queue]', "the queue's name; without it, all queues in brief", queueName)
    .option('-w, --watch', 'show it again each second, until Ctrl-C')
    .option('--settings', 'show every setting, also those at their defaults')
    .action(withSession(status));
}
