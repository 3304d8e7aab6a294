import type { QueueSettings } from '#protocol';

const MAX_POLL_SECONDS = 30;
const NOT_WAITING_SECONDS = 10;

/**
 * Grows with the distance from the front, and stays under a third of any time after which a visitor counts as
 * absent. The jitter keeps a crowd that joined together from polling together.
 */
export function pollAfterSeconds({ awaySeconds, claimSeconds }: QueueSettings, rank: number | null): number {
  const limit = Math.ceil(Math.min(awaySeconds ?? Infinity, claimSeconds ?? Infinity) / 3) - 1;
  const longest = Math.min(
    limit,
    MAX_POLL_SECONDS,
    rank === null ? NOT_WAITING_SECONDS : 1 + Math.sqrt(rank) / 4,
  );
  return Math.max(1, Math.round(longest * (1 - Math.random() / 4)));
}
