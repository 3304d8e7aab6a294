import { hash, randomBytes } from 'node:crypto';
import { type ApiKey, type NewApiKey, Refusal } from '#protocol';
import type { RedisConnection } from '../connection/redis-connection.ts';
import { randomText } from '../queues/queue-config.ts';
import { sharedKey } from '../queues/queue-keys.ts';

const KEYS = sharedKey('keys');
const MAX_KEYS = 1000;
const TOKEN = /^flk_([\da-f]{12})_[\w-]{32}$/;

interface StoredKey extends ApiKey {
  tokenHash: string;
}

function withoutHash({ tokenHash, ...key }: StoredKey): ApiKey {
  return key;
}

/** Keys are read from Redis at each use, so a revocation holds at once on every replica. Only hashes are stored. */
export class ApiKeys {
  private readonly connection: RedisConnection;

  constructor(connection: RedisConnection) {
    this.connection = connection;
  }

  async create(wanted: Pick<ApiKey, 'name' | 'queues' | 'scopes'>): Promise<NewApiKey> {
    if ((await this.connection.read(KEYS, (redis) => redis.hlen(KEYS))) >= MAX_KEYS) {
      throw new Refusal('conflict', 'There are 1,000 keys, which is the limit. Revoke one first.');
    }
    const key = { id: randomBytes(6).toString('hex'), ...wanted, createdAt: new Date().toISOString() };
    const token = `flk_${key.id}_${randomText(24)}`;
    const stored: StoredKey = { ...key, tokenHash: hash('sha256', token) };
    await this.connection.write(KEYS, (redis) => redis.hset(KEYS, key.id, JSON.stringify(stored)));
    return { ...key, token };
  }

  async list(): Promise<ApiKey[]> {
    const stored = await this.connection.read(KEYS, (redis) => redis.hvals(KEYS));
    return stored
      .map((json) => withoutHash(JSON.parse(json) as StoredKey))
      .sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  }

  async revoke(id: string): Promise<void> {
    const deleted = await this.connection.write(KEYS, (redis) => redis.hdel(KEYS, id));
    if (deleted === 0) throw new Refusal('not_found', 'There is no key with this id.');
  }

  async find(token: string): Promise<ApiKey | undefined> {
    const id = TOKEN.exec(token)?.[1];
    const json = id && (await this.connection.read(KEYS, (redis) => redis.hget(KEYS, id)));
    const stored = json ? (JSON.parse(json) as StoredKey) : undefined;
    return stored?.tokenHash === hash('sha256', token) ? withoutHash(stored) : undefined;
  }
}
