/** 2026-01-01T00:00Z, from which stamps and stored times count. */
export const EPOCH_MS = 1_767_225_600_000;

const KEY_LENGTH = 13;

/** A ticket's key is its stamp in hexadecimal: 41 bits of milliseconds, then 10 of counter. */
export function stampOf(key: string): number {
  return parseInt(key, 16);
}

/** The Unix time of a ticket's join. */
export function joinedAtMs(stamp: number): number {
  return EPOCH_MS + Math.floor(stamp / 1024);
}

/** The public id: the stamp with the queue's 13-bit shard number between its milliseconds and its counter. */
export function ticketId(stamp: number, shard: number): string {
  return ((BigInt(Math.floor(stamp / 1024)) << 23n) | BigInt(shard * 1024 + (stamp % 1024))).toString();
}

/** The shard number within an id. */
export function shardOfId(id: string): number {
  return Number((BigInt(id) >> 10n) & 8191n);
}

/** The key of the ticket with this id, unless the text is no id of the queue with this shard number. */
export function keyOfId(id: string, shard: number): string | undefined {
  if (!/^\d{1,20}$/.test(id)) return undefined;
  const bits = BigInt(id);
  if (bits >> 64n !== 0n || shardOfId(id) !== shard) return undefined;
  return (((bits >> 23n) << 10n) | (bits & 1023n)).toString(16).padStart(KEY_LENGTH, '0');
}
