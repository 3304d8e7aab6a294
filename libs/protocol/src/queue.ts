import type { TicketState } from './ticket.ts';

export const QUEUE_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;
export const QUEUE_STATUSES = ['open', 'paused', 'closed', 'bypass'] as const;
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
  capacity: number | null;
  ratePerMinute: number | null;
  maxVisitSeconds: number | null;
  passSeconds: number;
  awaySeconds: number | null;
  claimSeconds: number | null;
  graceSeconds: number;
  /** ISO 8601 with an offset. */
  opensAt: string | null;
  /** Highest priority first. */
  lanes: string[];
  inviteOnly: boolean;
  allowedOrigins: string[];
  inviteUrl: string | null;
  userIdHeader: string | null;
  bypassRanges: string[];
  /** An image as a `data:` URL. */
  logo: string | null;
  /** `#rrggbb` */
  color: string | null;
  publicBoard: boolean;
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
    capacity: null,
    ratePerMinute: null,
    maxVisitSeconds: 3_600,
    passSeconds: 60,
    awaySeconds: 180,
    claimSeconds: 90,
    graceSeconds: 3_600,
    opensAt: null,
    lanes: ['general'],
    inviteOnly: false,
    allowedOrigins: [],
    inviteUrl: null,
    userIdHeader: null,
    bypassRanges: [],
    logo: null,
    color: null,
    publicBoard: false,
  };
}

export function admissionOf({ capacity, ratePerMinute }: QueueSettings): AdmissionMode {
  return capacity === null && ratePerMinute === null ? 'manual' : 'automatic';
}

/** How a queue's line stands and has moved. The totals count over the queue's life, and only ever rise. */
export interface FlowSample {
  /** Unix time by Redis's clock. */
  atMs: number;
  /** Whether a scheduled opening is still to come. */
  beforeOpening: boolean;
  /** Waiting now, by lane. */
  waiting: Record<string, number>;
  /** Admitted now. */
  inside: number;
  /** Total admitted from the line, by any means. */
  called: number;
  /** Total that reached the front absent, and left the line without using a slot. */
  setAside: number;
  /** Total that left, or were singly removed, from anywhere in the line. */
  gaveUp: number;
  /** Total put back at the front, from `away` or by a requeue. */
  returned: number;
  /** Total joins, by lane. A lane that has had none is missing. */
  entered: Record<string, number>;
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
