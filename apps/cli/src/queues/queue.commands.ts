import type { Command } from 'commander';
import type { Queue, QueueSettings, QueueStatus } from '#protocol';
import { Failure } from '../failure.ts';
import { takingSettings } from '../settings/setting.options.ts';
import type { SettingName } from '../settings/settings.table.ts';
import { readSettings, type SettingOptions } from '../settings/typed-settings.ts';
import { confirm, type Confirmable } from '../terminal/confirmation.ts';
import { grouped } from '../terminal/wording.ts';
import { queueVerb, type Session, withSession, YES } from '../verb.ts';
import { settingLines, statusLine } from './queue.view.ts';

const STATUS_VERBS: [verb: string, status: QueueStatus, description: string][] = [
  ['pause', 'paused', 'stop automatic admission; people still join'],
  ['resume', 'open', 'open a queue again'],
  ['close', 'closed', 'stop joins and automatic admission'],
];

async function create(
  { api, show }: Session,
  name: string,
  words: string[],
  options: SettingOptions,
): Promise<void> {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  const queue = await api.send<Queue>('PUT', name, { body: { timeZone, ...readSettings(words, options) } });
  await show(queue, async () => [statusLine(queue), ...(await settingLines(queue))]);
}

async function set(
  { api, show }: Session,
  name: string,
  words: string[],
  options: SettingOptions,
): Promise<void> {
  const body = readSettings(words, options);
  const names = Object.keys(body) as SettingName[];
  if (names.length === 0)
    throw new Failure('badInput', `Name a setting, as in \`fairline set ${name} capacity=100\`.`);
  const queue = await api.send<Queue>('PATCH', name, { body });
  await show(queue, async () => [statusLine(queue), ...(await settingLines(queue, names))]);
}

async function changeStatus(
  { api, show }: Session,
  name: string,
  body: Partial<QueueSettings>,
): Promise<void> {
  const queue = await api.send<Queue>('PATCH', name, { body });
  // A "Sold out" from before is easily forgotten.
  const { message } = queue.settings;
  await show(queue, () => [statusLine(queue), ...(message ? [`Visitors see: ${message}`] : [])]);
}

async function destroy(
  { api, show }: Session,
  name: string,
  options: Confirmable & { force?: boolean },
): Promise<void> {
  await confirm(options, async () => {
    const { waiting, away, admitted } = (await api.send<Queue>('GET', name)).counts;
    return options.force
      ? `Delete ${name}, with ${grouped(waiting + away)} in line and ${grouped(admitted)} inside?`
      : `Delete ${name}, with its settings and history?`;
  });
  await api.send('DELETE', name, { query: { force: options.force ? 'true' : undefined } });
  await show(undefined, () => [`Deleted ${name}.`]);
}

export function addQueueCommands(program: Command): void {
  takingSettings(queueVerb(program, 'create', 'create a queue, in your time zone')).action(
    withSession(create),
  );
  takingSettings(queueVerb(program, 'set', "change a queue's settings")).action(withSession(set));
  for (const [verb, status, description] of STATUS_VERBS) {
    queueVerb(program, verb, description)
      .option('-m, --message <text|off>', 'what to tell visitors')
      .action(
        withSession((session, name: string, { message }: { message?: string }) =>
          changeStatus(session, name, {
            status,
            ...readSettings(message === undefined ? [] : [`message=${message}`]),
          }),
        ),
      );
  }
  queueVerb(program, 'delete', 'delete a queue')
    .option('-f, --force', 'even while people wait or are inside')
    .option(...YES)
    .action(withSession(destroy));
}
