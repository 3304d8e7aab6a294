import type { Redis } from 'ioredis';
import { FORMAT } from '../queues/queue-config.ts';
import { sharedKey } from '../queues/queue-keys.ts';
import { readScript } from '../scripts/script-source.ts';
import type { ConnectionOptions, RedisConnection } from './redis-connection.ts';
import { parseInfo } from './redis-info.ts';

/** Every command that Fairline cannot do without, with arguments of the right number. */
export const NEEDED_COMMANDS = [
  ...['BITCOUNT', 'DEL', 'UNLINK', 'EXISTS', 'GET', 'HGETALL', 'HKEYS', 'HVALS', 'HLEN', 'XLEN', 'ZCARD'].map(
    (name) => `${name} key`,
  ),
  ...[
    'SET',
    'HGET',
    'HMGET',
    'HDEL',
    'HEXISTS',
    'HSCAN',
    'LPUSH',
    'XDEL',
    'ZRANK',
    'ZREM',
    'ZSCAN',
    'ZSCORE',
  ].map((name) => `${name} key 0`),
  ...['SETBIT', 'HSET', 'HINCRBY', 'LRANGE', 'LTRIM', 'XRANGE', 'XREVRANGE', 'ZADD', 'ZCOUNT', 'ZRANGE'].map(
    (name) => `${name} key 0 0`,
  ),
  ...['XADD key * 0 0', 'TIME', 'WAIT 0 0', 'EVALSHA 0 0'],
];

const GRANT = 'Grant "~fairline:* &fairline:* +@all -@dangerous +info".';

const FORMAT_KEY = sharedKey('format');

async function checkServer(client: Redis, { address, log }: ConnectionOptions): Promise<void> {
  const info = parseInfo(await client.info());
  const { redis_version: version = '', maxmemory_policy: policy = '' } = info;
  if (parseInt(version) < 7) throw new Error(`Redis ${version} is too old. Use Redis 7 or later, or Valkey.`);
  // The volatile policies evict only keys with a TTL, and Fairline sets none.
  if (policy.startsWith('allkeys')) {
    throw new Error(
      `Redis has maxmemory-policy ${policy}, which can delete a whole queue. Set maxmemory-policy to noeviction.`,
    );
  }
  if (info.cluster_enabled === '1' && !('clusterNodes' in address)) {
    throw new Error('This Redis is part of a Cluster. Name it in REDIS_CLUSTER_NODES instead.');
  }
  const denied = (await client.eval(
    readScript('permissions'),
    0,
    FORMAT_KEY,
    ...NEEDED_COMMANDS,
  )) as string[];
  if (denied.length > 0) {
    throw new Error(`The Redis user may not run ${denied.join(', ')} on Fairline's keys. ${GRANT}`);
  }
  if (info.aof_enabled !== '1') {
    return log.warn(
      {},
      'REDIS HAS appendonly no: IF IT RESTARTS, TICKETS ARE LOST. Set appendonly yes and appendfsync always.',
    );
  }
  // Managed services forbid CONFIG, and INFO does not tell.
  const [, fsync = 'always'] = (await client.config('GET', 'appendfsync').catch(() => [])) as string[];
  if (fsync !== 'always')
    log.warn(
      {},
      `Redis has appendfsync ${fsync}: a power cut can lose the latest tickets. Set appendfsync always.`,
    );
}

async function checkFormat(connection: RedisConnection): Promise<void> {
  const stored = await connection.read(FORMAT_KEY, (client) => client.get(FORMAT_KEY));
  if (stored !== null && !(Number(stored) <= FORMAT)) {
    throw new Error(
      `Redis holds data of format ${stored}, and this Fairline knows formats up to ${FORMAT}. Run the newer Fairline; nothing was changed.`,
    );
  }
  // Each queue names its format too, so a mark that cannot be written now can wait for the next start.
  if (stored === null)
    await connection
      .write(FORMAT_KEY, (client) => client.set(FORMAT_KEY, FORMAT, 'NX'))
      .catch(() => undefined);
}

/** An error of Redis or of the network, with its fix where one is known. */
function explained(failure: string, cause: Error): Error {
  const { message } = cause;
  const fix = message.startsWith('NOPERM')
    ? `. ${GRANT}`
    : /self-signed|unable to (verify|get)/.test(message)
      ? ". Name the CA's certificate file in NODE_EXTRA_CA_CERTS."
      : '';
  return new Error(`${failure}: ${message}${fix}`, { cause });
}

/** Connects, and rejects with the fix if Redis is out of reach or is one on which queues would not be safe. */
export async function preflight(connection: RedisConnection, options: ConnectionOptions): Promise<void> {
  await connection.topology.open().catch((error: Error) => {
    throw explained('Cannot reach Redis', error);
  });
  for (const primary of connection.topology.primaries().filter(({ isUp }) => isUp)) {
    await primary
      .read((client) => checkServer(client, options))
      .catch((error: Error) => {
        throw /redis/i.test(error.message) ? error : explained('Redis refused a check', error);
      });
  }
  await checkFormat(connection);
}
