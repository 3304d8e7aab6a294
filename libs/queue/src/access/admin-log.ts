import { type LogEntry, type LogPage, Refusal } from '#protocol';
import type { RedisConnection } from '../connection/redis-connection.ts';
import { sharedKey } from '../queues/queue-keys.ts';

/** A busy desk or backend fills the routine stream, and so never pushes a change of settings out of the log. */
const STREAMS = { major: sharedKey('log:major'), routine: sharedKey('log:routine') };
const KEPT = 5000;
const BEFORE_ALL = '1-0';
const CURSOR = /^(\+|[1-9]\d{0,14}-\d{1,9})_(\+|[1-9]\d{0,14}-\d{1,9})$/;

export class AdminLog {
  private readonly connection: RedisConnection;

  constructor(connection: RedisConnection) {
    this.connection = connection;
  }

  async append(kind: keyof typeof STREAMS, entry: Omit<LogEntry, 'at'>): Promise<void> {
    await this.connection.write(STREAMS[kind], (redis) =>
      redis.xadd(STREAMS[kind], 'MAXLEN', KEPT, '*', 'entry', JSON.stringify(entry)),
    );
  }

  /** Newest first. The cursor holds each stream's next entry, so later entries never enter a later page. */
  async page(limit: number, cursor?: string): Promise<LogPage> {
    const places = CURSOR.exec(cursor ? Buffer.from(cursor, 'base64url').toString() : '+_+')?.slice(1);
    if (!places) throw new Refusal('invalid_request', 'cursor must be a nextCursor from the log.');
    const read = Object.values(STREAMS).map(async (key, stream) => {
      const entries = await this.connection.read(key, (redis) =>
        redis.xrevrange(key, places[stream] as string, '-', 'COUNT', limit + 1),
      );
      return entries.map(([id, [, json = '']]) => ({ stream, id, atMs: parseInt(id), json }));
    });
    const newest = (await Promise.all(read)).flat().sort((a, b) => b.atMs - a.atMs);
    const entries = newest.slice(0, limit).map(({ atMs, json }) => ({
      at: new Date(atMs).toISOString(),
      ...(JSON.parse(json) as Omit<LogEntry, 'at'>),
    }));
    const rest = newest.slice(limit);
    const next = places.map((_, stream) => rest.find((entry) => entry.stream === stream)?.id ?? BEFORE_ALL);
    return {
      entries,
      nextCursor: rest.length > 0 ? Buffer.from(next.join('_')).toString('base64url') : null,
    };
  }
}
