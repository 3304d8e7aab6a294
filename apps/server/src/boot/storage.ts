import type { Logger } from 'pino';
import { findRedis, LocalRedis } from '#local-redis';
import type { Environment } from '../config/environment.ts';
import { namedRedis } from '../config/named-redis.ts';
import type { ServerConfig } from '../config/server-config.ts';
import { BadValue, VARIABLES } from '../config/variables.ts';
import { DataFolder } from './data-folder.ts';
import type { Lifetime } from './lifetime.ts';

const SECRET_FILE = 'secret';
const ADMIN_TOKEN_FILE = 'admin-token';

export interface Storage extends Pick<ServerConfig, 'redis' | 'secrets' | 'adminToken'> {
  /** Only with the local Redis. */
  folder?: DataFolder;
  /** Only when the admin token is a generated one. */
  adminTokenFile?: string;
}

/** The Redis and secrets that the environment names, or else those of the data folder. */
export async function openStorage(env: Environment, logger: Logger, lifetime: Lifetime): Promise<Storage> {
  const { FAIRLINE_SECRET: secrets, FAIRLINE_ADMIN_TOKEN: adminToken } = env;
  const named = namedRedis(env);
  if (named && secrets && adminToken) return { redis: named, secrets, adminToken };

  const folder = new DataFolder(env.FAIRLINE_DATA_DIR);
  lifetime.defer(() => folder.release());
  const credentials = {
    secrets: secrets ?? keptSecret(folder, SECRET_FILE, (text) => VARIABLES.FAIRLINE_SECRET(text)),
    adminToken:
      adminToken ?? keptSecret(folder, ADMIN_TOKEN_FILE, (text) => VARIABLES.FAIRLINE_ADMIN_TOKEN(text)),
    adminTokenFile: adminToken ? undefined : folder.file(ADMIN_TOKEN_FILE),
  };
  const redis = new LocalRedis({
    program: await findRedis((message) => logger.info(message)),
    folder: folder.file('redis'),
    warn: (message) => logger.warn(message),
  });
  lifetime.defer(() => redis.stop());
  await redis.start();
  return { ...credentials, redis: { socketPath: redis.socketPath }, folder };
}

/** A file can be edited or emptied, so it is held to the same rule as its variable. */
function keptSecret<Value>(
  folder: DataFolder,
  name: string,
  parse: (text: string) => Value,
): NonNullable<Value> {
  try {
    return parse(folder.secret(name)) as NonNullable<Value>;
  } catch (cause) {
    if (!(cause instanceof BadValue)) throw cause;
    throw new Error(`${folder.file(name)} ${cause.message}. Restore it, or delete it to get a new one.`, {
      cause,
    });
  }
}
