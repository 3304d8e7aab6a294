import type { Logger } from 'pino';
import type { AckPolicy, RedisAddress } from '#queue';
import type { Limits } from '../overload/limits.ts';
import type { MetricsExchange } from '../workers/worker-readings.ts';

/** Everything that one replica needs, checked once at start. */
export interface ServerConfig {
  host: string;
  /** 0 takes any free port. */
  port: number;
  redis: RedisAddress;
  replicaAcks: AckPolicy;
  /** The first signs and all verify. */
  secrets: readonly [string, ...string[]];
  adminToken: string;
  /** The address that browsers use, with no slash at its end. By default it follows from the host and port. */
  publicUrl: string | undefined;
  /** Addresses or CIDR ranges whose forwarding headers count. */
  trustProxy: readonly string[];
  limits: Limits;
  /** Only in a worker. */
  workerMetrics: MetricsExchange | undefined;
  logger: Logger;
}

export const SERVER_CONFIG = Symbol('ServerConfig');
