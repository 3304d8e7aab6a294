import { admissionOf, type QueueSettings } from '#protocol';
import { LANGUAGE_MARKS } from '../numbers/alias.ts';
import { EPOCH_MS } from '../tickets/ticket-id.ts';

/** The commonest lane is stored as no text at all, which saves its name in every record. */
export function storedLane(lane: string): string {
  return lane === 'general' ? '' : lane;
}

export function laneName(stored: string): string {
  return stored || 'general';
}

/** How stale a ticket's mark of presence may grow before a request by its holder renews it. */
export function presenceSlackMs({ awaySeconds }: QueueSettings): number {
  return Math.ceil(((awaySeconds ?? 1800) * 1000) / 6);
}

function toMs(seconds: number | null): number | undefined {
  return seconds === null ? undefined : seconds * 1000;
}

/** The settings that scripts need, without nulls, so that they parse no titles or messages. */
export function rulesOf(settings: QueueSettings): object {
  const automatic = admissionOf(settings) === 'automatic';
  const awayMs = toMs(settings.awaySeconds);
  return {
    lanes: settings.lanes.map(storedLane),
    status: settings.status,
    maxWaiting: settings.maxWaiting ?? undefined,
    aliasMark: LANGUAGE_MARKS[settings.aliasLanguage],
    automatic,
    capacity: settings.capacity ?? undefined,
    ratePerMinute: settings.ratePerMinute ?? undefined,
    opensAt: settings.opensAt === null ? undefined : Date.parse(settings.opensAt) - EPOCH_MS,
    visitMs: toMs(settings.visitSeconds),
    maxVisitMs: toMs(settings.maxVisitSeconds),
    retentionMs: toMs(settings.retentionSeconds),
    absentMs: awayMs && awayMs + presenceSlackMs(settings),
    claimMs: toMs(settings.claimSeconds),
    graceMs: toMs(settings.graceSeconds),
    beatMs: automatic ? 1000 : 5000,
    patienceMs: automatic ? 2000 : 7000,
  };
}
