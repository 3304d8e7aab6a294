import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';

export interface NodeAddress {
  host: string;
  port: number;
}

export interface RedisCredentials {
  username?: string | undefined;
  password?: string | undefined;
  tls?: boolean;
}

export type RedisAddress =
  | { url: string }
  | { socketPath: string }
  | (RedisCredentials & {
      sentinels: NodeAddress[];
      name: string;
      sentinelUsername?: string | undefined;
      sentinelPassword?: string | undefined;
    })
  | (RedisCredentials & { clusterNodes: NodeAddress[] });

export const COMMAND_TIMEOUT_MS = 2000;

function retryStrategy(attempt: number): number {
  return Math.min(attempt * 50, 500);
}

const OPTIONS = {
  lazyConnect: true,
  // A command whose reply is lost may have run, so it fails at once and is never sent again.
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  enableOfflineQueue: false,
  autoResubscribe: false,
  commandTimeout: COMMAND_TIMEOUT_MS,
  connectTimeout: COMMAND_TIMEOUT_MS,
  disconnectTimeout: 100,
  retryStrategy,
} satisfies RedisOptions;

/** Managed services pick their certificate by the name that the client asks for. */
function tlsFor(host: string): RedisOptions['tls'] {
  return isIP(host.replace(/^\[|\]$/g, '')) ? {} : { servername: host };
}

/** A client that is not yet connected. In a Cluster it is for the one `node`. */
export function createClient(address: RedisAddress, node?: NodeAddress): Redis {
  if ('socketPath' in address) return new Redis({ ...OPTIONS, path: address.socketPath });
  if ('url' in address) {
    const { protocol, hostname } = new URL(address.url);
    return new Redis(address.url, { ...OPTIONS, ...(protocol === 'rediss:' && { tls: tlsFor(hostname) }) });
  }
  const { username, password, tls } = address;
  if ('clusterNodes' in address)
    return new Redis({
      ...OPTIONS,
      ...node,
      username,
      password,
      tls: tls ? tlsFor(node?.host ?? '') : undefined,
    });
  const { sentinels, name, sentinelUsername, sentinelPassword } = address;
  return new Redis({
    ...OPTIONS,
    ...{ sentinels: [...sentinels], name, username, password, sentinelUsername, sentinelPassword },
    ...(tls && { tls: {}, sentinelTLS: {}, enableTLSForSentinelMode: true }),
    failoverDetector: true,
    sentinelCommandTimeout: 1000,
    sentinelRetryStrategy: retryStrategy,
  });
}
