import type { RedisAddress } from '#queue';
import type { Environment, VariableName } from './environment.ts';

const WAYS = ['REDIS_URL', 'REDIS_SENTINELS', 'REDIS_CLUSTER_NODES'] as const;
const SHARED_BY_REPLICAS = ['FAIRLINE_SECRET', 'FAIRLINE_ADMIN_TOKEN'] as const;
const CREDENTIALS = ['REDIS_USERNAME', 'REDIS_PASSWORD', 'REDIS_TLS'] as const;
const SENTINEL_ONLY = ['REDIS_SENTINEL_NAME', 'REDIS_SENTINEL_USERNAME', 'REDIS_SENTINEL_PASSWORD'] as const;

/** The variable that names the Redis, unless Fairline runs its own. */
export function redisVariable(isSet: (name: VariableName) => unknown): VariableName | undefined {
  return WAYS.find(isSet);
}

/** A variable that would be ignored is refused, since whoever set it expects a password or TLS to apply. */
export function redisProblems(isSet: (name: VariableName) => unknown): string[] {
  const [way, otherWay] = WAYS.filter(isSet);
  const stray = (names: readonly VariableName[], needs: string): string[] =>
    names.filter(isSet).map((name) => `${name} applies only with ${needs}.`);
  return [
    otherWay ? [`${way} and ${otherWay} cannot both be set.`] : [],
    way === 'REDIS_SENTINELS' && !isSet('REDIS_SENTINEL_NAME')
      ? ["REDIS_SENTINEL_NAME must be set to the primary's name."]
      : [],
    isSet('REDIS_SENTINELS') ? [] : stray(SENTINEL_ONLY, 'REDIS_SENTINELS'),
    way && way !== 'REDIS_URL'
      ? []
      : stray(CREDENTIALS, 'REDIS_SENTINELS or REDIS_CLUSTER_NODES; REDIS_URL holds its own'),
    SHARED_BY_REPLICAS.filter((name) => way && !isSet(name)).map(
      (name) =>
        `${name} must be set when ${way} is, to the same value on every replica. \`openssl rand -hex 32\` makes one.`,
    ),
  ].flat();
}

export function namedRedis(env: Environment): RedisAddress | undefined {
  const credentials = { username: env.REDIS_USERNAME, password: env.REDIS_PASSWORD, tls: env.REDIS_TLS };
  if (env.REDIS_CLUSTER_NODES) return { clusterNodes: env.REDIS_CLUSTER_NODES, ...credentials };
  if (!env.REDIS_SENTINELS) return env.REDIS_URL ? { url: env.REDIS_URL } : undefined;
  return {
    sentinels: env.REDIS_SENTINELS,
    name: env.REDIS_SENTINEL_NAME as string,
    sentinelUsername: env.REDIS_SENTINEL_USERNAME,
    sentinelPassword: env.REDIS_SENTINEL_PASSWORD,
    ...credentials,
  };
}
