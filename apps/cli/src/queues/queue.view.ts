import { isDeepStrictEqual } from 'node:util';
import { defaultSettings, END_STATES, type Queue, type QueueActivity, type QueueSettings } from '#protocol';
import { SETTING_NAMES, type SettingName } from '../settings/settings.table.ts';
import { table, tableOf } from '../terminal/table.ts';
import { duration, grouped } from '../terminal/wording.ts';

const EFFECTS = {
  paused: 'people join, and only a drain admits',
  closed: 'nobody new joins, and only a drain admits',
  bypass: 'the gate lets everyone through, and tickets keep their places',
};

/** The status, and what it means for those who wait. */
export function statusLine({ name, settings, admission }: Queue): string {
  const { status, capacity, ratePerMinute } = settings;
  if (status !== 'open')
    return `${name} is ${status === 'bypass' ? 'bypassed' : status}: ${EFFECTS[status]}.`;
  if (admission === 'manual')
    return `${name} is open. Admission is manual: nobody gets in until you drain, or set capacity or ratePerMinute.`;
  const limits = [
    capacity && `${grouped(capacity)} inside`,
    ratePerMinute && `${grouped(ratePerMinute)} a minute`,
  ];
  return `${name} is open. Admission is automatic, up to ${limits.filter(Boolean).join(' and ')}.`;
}

function settingText(name: SettingName, value: QueueSettings[SettingName]): string {
  if (Array.isArray(value)) return value.join(',') || 'none';
  if (value === null || value === false) return 'off';
  if (name === 'logo') return '(an image)';
  return value === true ? 'on' : String(value);
}

/** By default, the settings that are not at their defaults. */
export function settingLines({ name: queue, settings }: Queue, names?: SettingName[]): Promise<string[]> {
  const defaults = defaultSettings(queue);
  const shown = names ?? SETTING_NAMES.filter((name) => !isDeepStrictEqual(settings[name], defaults[name]));
  return table(shown.map((name) => [`  ${name}`, settingText(name, settings[name])]));
}

export async function queueList(queues: Queue[]): Promise<string[]> {
  if (queues.length === 0) return ['There are no queues. `fairline create <queue>` makes one.'];
  return tableOf(queues, {
    QUEUE: ({ name }) => name,
    TITLE: ({ settings }) => settings.title,
    STATUS: ({ settings }) => settings.status,
    ADMISSION: ({ admission }) => admission,
    WAITING: ({ counts }) => counts.waiting,
    INSIDE: ({ counts }) => counts.admitted,
    AWAY: ({ counts }) => counts.away,
  });
}

export async function activityLines(queue: QueueActivity, allSettings: boolean): Promise<string[]> {
  const { counts, newestWaitSeconds, opensInSeconds } = queue;
  const figures = await table([
    ...(opensInSeconds ? [['  Opens in', duration(opensInSeconds)]] : []),
    ['  Waiting', grouped(counts.waiting)],
    ['  Inside', grouped(counts.admitted)],
    ['  Away', grouped(counts.away)],
    ['  Joins a minute', grouped(queue.joinsPerMinute)],
    ['  Admissions a minute', grouped(queue.admissionsPerMinute)],
    ["  Newest visitor's wait", newestWaitSeconds === null ? 'unknown' : duration(newestWaitSeconds)],
    ['  Joined in all', grouped(queue.joined)],
    ['  Ended', END_STATES.map((state) => `${grouped(counts[state])} ${state}`).join(', ')],
  ]);
  const settings = await settingLines(queue, allSettings ? SETTING_NAMES : undefined);
  return [statusLine(queue), '', ...figures, ...(settings.length > 0 ? ['', 'Settings', ...settings] : [])];
}
