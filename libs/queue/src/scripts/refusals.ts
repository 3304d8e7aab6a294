import { Refusal } from '#protocol';

export class OutOfMemory extends Refusal {
  constructor() {
    super('unavailable', 'Redis is out of memory (OOM), and takes nothing new. Retry with the same key.');
  }
}

const REFUSALS = {
  out_of_memory: () => new OutOfMemory(),
  queue_not_found: (queue: string) => new Refusal('queue_not_found', `There is no queue named "${queue}".`),
  ticket_not_found: (queue: string) =>
    new Refusal(
      'ticket_not_found',
      `Queue "${queue}" has no such ticket. Ended tickets are kept for retentionSeconds.`,
    ),
  other_queue: (queue: string) =>
    new Refusal(
      'unauthorized',
      `The token or invite is for an earlier queue named "${queue}", which was deleted.`,
    ),
  queue_closed: (queue: string) => new Refusal('queue_closed', `Queue "${queue}" is closed to new joins.`),
  queue_full: (queue: string) =>
    new Refusal('queue_full', `Queue "${queue}" is full: it has reached maxWaiting.`),
  queue_not_empty: (queue: string) =>
    new Refusal(
      'queue_not_empty',
      `Queue "${queue}" has live tickets. Add ?force=true to delete them with it.`,
    ),
  rate_limited: (queue: string) =>
    new Refusal('rate_limited', `This address has used up joinsPerMinutePerIp in queue "${queue}".`, 60),
  user_rate_limited: () =>
    new Refusal('rate_limited', 'A user can have at most 10 new tickets a minute.', 60),
  invite_required: (queue: string) =>
    new Refusal('invite_required', `Queue "${queue}" can be joined only with an invite.`),
  invite_outdated: () =>
    new Refusal('unauthorized', 'The invite was issued before its user was removed from the queue.'),
  unknown_lane: (queue: string) =>
    new Refusal('invalid_request', `lane must be one of the lanes of queue "${queue}".`),
  not_open: () => new Refusal('conflict', 'Nobody can be admitted before opensAt. Move it to open now.'),
  just_opened: () => new Refusal('conflict', 'opensAt has just passed, and can no longer be moved.'),
  lottery_in_use: () =>
    new Refusal('conflict', 'opensAt cannot be null while people wait in its lottery. Move it to open now.'),
  opening_needs_empty_line: () =>
    new Refusal('conflict', 'A new opensAt needs nobody waiting or away. Drain or clear the queue first.'),
  lanes_in_use: () =>
    new Refusal(
      'conflict',
      'While people wait, lanes can only be added above the last: none can be removed or reordered.',
    ),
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
