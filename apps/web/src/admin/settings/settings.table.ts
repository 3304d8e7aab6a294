import type { QueueSettings } from '#protocol';
import { OWN_ZONE } from '../figures.ts';
import {
  COUNT,
  FLAG,
  IMAGE,
  type Kind,
  LIST,
  oneOf,
  optional,
  PARAGRAPH,
  TEXT,
  TIME,
} from './setting.kinds.ts';

export type SettingName = keyof QueueSettings;
export type Setting<T> = [label: string, kind: Kind<T>, hint?: string];

const LIMIT = optional(COUNT, 'No limit');
const DELAY = optional(COUNT, 'Never');

const GROUPS = {
  Admission: {
    status: [
      'Status',
      oneOf({ open: 'Open', paused: 'Paused', closed: 'Closed', bypass: 'Bypassed' }),
      'Only an open queue admits by itself.',
    ],
    ratePerMinute: ['Admit a minute', LIMIT],
    capacity: ['Most inside at once', LIMIT],
    opensAt: [
      'Opening time',
      optional(TIME, ''),
      `In your zone, ${OWN_ZONE}. Earlier joins enter a lottery.`,
    ],
    maxWaiting: ['Most waiting', LIMIT, 'Beyond it, newcomers are refused.'],
    joinsPerMinutePerIp: ['Joins a minute from one address', LIMIT, 'A whole campus can share one address.'],
    lanes: ['Lanes', LIST, 'One a line, highest priority first. Anonymous visitors get the last.'],
  },
  'What visitors see': {
    title: ['Title', TEXT],
    message: ['Message', optional(PARAGRAPH, 'None'), 'Open pages show it at once.'],
    color: ['Accent colour', optional(TEXT, 'Default'), 'Such as #2563eb.'],
    logo: ['Logo', optional(IMAGE, ''), 'PNG, JPEG, WebP or SVG, up to 47 KB.'],
    publicBoard: ['Public “now serving” board', FLAG, 'Shows numbers and aliases, never user ids.'],
  },
  'Visits and absence, in seconds': {
    visitSeconds: [
      'Visit length',
      optional(COUNT, 'Until finished'),
      'From the admission or the last renewal.',
    ],
    maxVisitSeconds: ['Longest visit', LIMIT, 'Renewals stop here.'],
    passSeconds: ['Life of a pass', COUNT],
    awaySeconds: ['Away when unseen for', DELAY, 'Such a ticket is set aside when it reaches the front.'],
    claimSeconds: [
      'Time to show up when admitted',
      optional(COUNT, 'No limit'),
      'After it, the slot goes to the next in line.',
    ],
    graceSeconds: ['Time to come back', COUNT, 'How long an away ticket keeps its place.'],
    retentionSeconds: ['Keep ended tickets for', optional(COUNT, 'For ever')],
  },
  'Numbers and aliases': {
    timeZone: ['Time zone', TEXT, 'Daily numbers restart at its midnight.'],
    numberFormat: ['Number format', TEXT, 'Such as A-{date}-{seq:4}.'],
    aliasLanguage: ['Language of aliases', oneOf({ en: 'English', ko: 'Korean' })],
  },
  'Your site': {
    allowedOrigins: [
      'Allowed origins',
      LIST,
      'Where visitors may be sent back to, such as https://shop.example. One a line.',
    ],
    bypassRanges: ['Addresses that skip the queue', LIST, 'Addresses or CIDR ranges, one a line.'],
    userIdHeader: [
      'User id header',
      optional(TEXT, 'None'),
      'Where a trusted proxy names the signed-in user.',
    ],
    inviteOnly: ['Invited visitors only', FLAG],
    inviteUrl: ['Page that gives invites', optional(TEXT, 'None')],
  },
} satisfies Record<string, Partial<Settings>>;

type Settings = { [Name in SettingName]: Setting<QueueSettings[Name]> };

/** A setting that is in no group does not compile. */
export const SETTINGS: Settings = {
  ...GROUPS.Admission,
  ...GROUPS['What visitors see'],
  ...GROUPS['Visits and absence, in seconds'],
  ...GROUPS['Numbers and aliases'],
  ...GROUPS['Your site'],
};

export const SETTING_GROUPS = Object.fromEntries(
  Object.entries(GROUPS).map(([title, group]) => [title, Object.keys(group) as SettingName[]]),
);

export function showSetting<Name extends SettingName>(name: Name, settings: QueueSettings): string {
  return SETTINGS[name][1].show(settings[name]);
}

export function readSetting(name: SettingName, text: string): unknown {
  const [label, kind] = SETTINGS[name];
  try {
    return kind.read(text);
  } catch (cause) {
    throw new Error(`${label}: ${(cause as Error).message}`, { cause });
  }
}
