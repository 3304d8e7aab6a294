import { Refusal } from '#protocol';

const REFUSALS = {
  queue_not_found: (queue: string) => new Refusal('queue_not_found', `There is no queue named "${queue}".`),
  ticket_not_found: (queue: string) =>
    new Refusal(
      'ticket_not_found',
      `Queue "${queue}" has no such ticket. Ended tickets are kept for retentionSeconds.`,
    ),
  other_queue: (queue: string) =>
    new Refusal('unauthorized', `The token is for an earlier queue named "${queue}", which was deleted.`),
  queue_closed: (queue: string) => new Refusal('queue_closed', `Queue "${queue}" is closed to new joins.`),
  queue_full: (queue: string) =>
    new Refusal('queue_full', `Queue "${queue}" is full: it has reached maxWaiting.`),
  queue_not_empty: (queue: string) =>
    new Refusal(
      'queue_not_empty',
      `Queue "${queue}" has live tickets. Add ?force=true to delete them with it.`,
    ),
  rate_limited: (queue: string) =>
    new Refusal('rate_limited', `Too many new tickets in queue "${queue}".`, 60),
  key_reused: () =>
    new Refusal('conflict', 'This Idempotency-Key was used for a different request in the last hour.'),
} as const;

export type RefusalTag = keyof typeof REFUSALS;

/** What a script's tag means to the caller. */
export function refusalOf(tag: RefusalTag, queue: string): Refusal {
  return REFUSALS[tag](queue);
}

export function isQueueGone(error: unknown): boolean {
  return error instanceof Refusal && error.code === 'queue_not_found';
}
