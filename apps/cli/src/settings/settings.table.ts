import { ALIAS_LANGUAGES, QUEUE_STATUSES, type QueueSettings } from '#protocol';
import {
  COLOR,
  COUNT,
  IMAGE,
  LIST,
  oneOf,
  orOff,
  type Reader,
  SECONDS,
  SWITCH,
  TEXT,
  TIME,
  WORD,
} from './setting.readers.ts';

export type SettingName = keyof QueueSettings;

export const SETTINGS: { [Name in SettingName]: [reader: Reader<QueueSettings[Name]>, help: string] } = {
  title: [TEXT, 'shown to visitors'],
  message: [orOff(TEXT), 'shown to visitors, live'],
  status: [oneOf(QUEUE_STATUSES), 'who joins and is admitted'],
  capacity: [orOff(COUNT), 'admit while fewer are inside'],
  ratePerMinute: [orOff(COUNT), 'admit at most so many a minute'],
  opensAt: [orOff(TIME), 'such as "2027-03-01 10:00"'],
  maxWaiting: [orOff(COUNT), 'the longest line'],
  joinsPerMinutePerIp: [orOff(COUNT), 'new tickets for one address'],
  visitSeconds: [orOff(SECONDS), 'how long an admission lasts'],
  maxVisitSeconds: [orOff(SECONDS), 'the end of renewals'],
  passSeconds: [SECONDS, 'the longest life of a pass'],
  awaySeconds: [orOff(SECONDS), 'unseen this long is away'],
  claimSeconds: [orOff(SECONDS), 'time to show once admitted'],
  graceSeconds: [SECONDS, 'time to return from away'],
  retentionSeconds: [orOff(SECONDS), 'how long ended tickets are kept'],
  timeZone: [WORD, 'numbers restart at its midnight'],
  numberFormat: [TEXT, 'such as "A-{seq:3}"'],
  aliasLanguage: [oneOf(ALIAS_LANGUAGES), 'the language of new aliases'],
  lanes: [LIST, 'highest priority first'],
  inviteOnly: [SWITCH, 'only the invited may join'],
  inviteUrl: [orOff(WORD), 'where visitors get an invite'],
  allowedOrigins: [LIST, 'sites that visitors return to'],
  userIdHeader: [orOff(WORD), 'names the signed-in user'],
  bypassRanges: [LIST, 'addresses that skip the line'],
  logo: [orOff(IMAGE), "the waiting page's image"],
  color: [orOff(COLOR), "the pages' accent"],
  publicBoard: [SWITCH, 'serve the "now serving" board'],
};

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];
