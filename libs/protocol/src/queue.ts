import type { TicketState } from './ticket.ts';

export const QUEUE_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;
export const QUEUE_STATUSES = ['open', 'paused', 'closed'] as const;
export const ALIAS_LANGUAGES = ['en', 'ko'] as const;

export type AliasLanguage = (typeof ALIAS_LANGUAGES)[number];
export type QueueStatus = (typeof QUEUE_STATUSES)[number];
export type AdmissionMode = 'manual' | 'automatic';

/** `null` means no limit, or off. */
export interface QueueSettings {
  title: string;
  message: string | null;
  status: QueueStatus;
  maxWaiting: number | null;
  joinsPerMinutePerIp: number | null;
  visitSeconds: number | null;
  retentionSeconds: number | null;
  timeZone: string;
  numberFormat: string;
  aliasLanguage: AliasLanguage;
}

export function defaultSettings(name: string): QueueSettings {
  return {
    title: name,
    message: null,
    status: 'open',
    maxWaiting: 5_000_000,
    joinsPerMinutePerIp: 6_000,
    visitSeconds: 600,
    retentionSeconds: 86_400,
    timeZone: 'UTC',
    numberFormat: '{date}-{seq:6}',
    aliasLanguage: 'en',
  };
}

/** A queue as its admins see it. The counts always sum to `joined`. */
export interface Queue {
  name: string;
  settings: QueueSettings;
  admission: AdmissionMode;
  joined: number;
  counts: Record<TicketState, number>;
}

/** A queue as its visitors see it, at most a second old. */
export interface QueueSummary {
  name: string;
  title: string;
  message: string | null;
  status: QueueStatus;
  admission: AdmissionMode;
  waiting: number;
  opensInSeconds: number | null;
  lottery: { seedHash: string; seed?: string } | null;
}

export interface AuditReport {
  checked: number;
  repaired: number;
  /** `joined` less the sum of the counts. Anything but 0 means that records were lost or added outside Fairline. */
  unaccounted: number;
}
