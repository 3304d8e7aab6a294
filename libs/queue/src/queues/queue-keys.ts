/** The keys after the lanes, in the order that lua/lib/queue.lua names them. */
const LATER_KEYS = [
  ...['admitted', 'left', 'finished', 'expired', 'removed'],
  ...['visitors', 'feed', 'memos', 'memosDue', 'aliases', 'away', 'claims'],
  ...['numbers', 'called', 'waits', 'history:hour', 'history:day', 'aliases:plain'],
];

/** The dot keeps the registry's hash tag apart from every queue's name. */
export const REGISTRY_KEYS = [sharedKey('names'), sharedKey('shards')] as const;

export function queueKey(queue: string, part: string): string {
  return `fairline:{${queue}}:${part}`;
}

export interface QueueKeys {
  all: readonly string[];
  /** The leading keys, which are enough to read a ticket and its rank. */
  forReading: readonly string[];
}

export function queueKeys(queue: string, lanes: readonly string[]): QueueKeys {
  const leading = ['meta', 'tickets', ...lanes.map((lane) => `lane:${lane}`)];
  const all = [...leading, ...LATER_KEYS].map((part) => queueKey(queue, part));
  return { all, forReading: all.slice(0, leading.length) };
}

/** What belongs to no one queue: API keys, and the admin log. */
export function sharedKey(part: string): string {
  return queueKey('.registry', part);
}
