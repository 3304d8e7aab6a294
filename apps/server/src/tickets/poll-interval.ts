const MAX_POLL_SECONDS = 30;
const NOT_WAITING_SECONDS = 10;

/** Grows with the distance from the front. The jitter keeps a crowd that joined together from polling together. */
export function pollAfterSeconds(rank: number | null, random: number = Math.random()): number {
  const longest = rank === null ? NOT_WAITING_SECONDS : Math.min(MAX_POLL_SECONDS, 1 + Math.sqrt(rank) / 4);
  return Math.max(1, Math.round(longest * (1 - random / 4)));
}
