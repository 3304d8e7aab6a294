import type { Logger } from 'pino';

/** Everything that one replica needs, checked once at start. */
export interface ServerConfig {
  host: string;
  /** 0 takes any free port. */
  port: number;
  redis: { url: string } | { socketPath: string };
  /** The first signs and all verify. */
  secrets: readonly [string, ...string[]];
  adminToken: string;
  /** Addresses or CIDR ranges whose forwarding headers count. */
  trustProxy: readonly string[];
  logger: Logger;
}

export const SERVER_CONFIG = Symbol('ServerConfig');
