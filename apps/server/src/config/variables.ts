import { isIP } from 'node:net';
import { availableParallelism } from 'node:os';
import type { LevelWithSilent } from 'pino';
import type { AckPolicy, NodeAddress } from '#queue';
import { isRange } from '../http/address-ranges.ts';

/** Its message completes a sentence that begins with the variable's name. */
export class BadValue extends Error {}

const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;
const LOOPBACK = ['127.0.0.0/8', '::1/128'];

/** Each variable's parser. One whose value may hold a secret never quotes it. */
export const VARIABLES = {
  HOST(text = '127.0.0.1'): string {
    const host = text.replace(/^\[(.*)\]$/, '$1');
    if (isIP(host) || /^[\w.-]+$/.test(host)) return host;
    throw new BadValue(
      `must be an address or a host name with no scheme or port, not ${JSON.stringify(text)}`,
    );
  },

  PORT: (text = '3000'): number => wholeNumber(text, 0, 65_535),

  REDIS_URL(text?: string): string | undefined {
    if (text === undefined) return undefined;
    const url = URL.parse(text);
    if (url?.hostname && /^rediss?:$/.test(url.protocol) && /^\/?\d*$/.test(url.pathname) && !url.hash) {
      // In normal form, since ioredis turns TLS on only for a scheme in lower case.
      if (!/%(?![\da-f]{2})/i.test(url.username + url.password)) return url.href;
    }
    throw new BadValue(
      'must look like redis[s]://[user:password@]host[:port][/db], with the password percent-encoded',
    );
  },

  REDIS_SENTINELS: nodeList,
  REDIS_SENTINEL_NAME: anyText,
  REDIS_SENTINEL_USERNAME: anyText,
  REDIS_SENTINEL_PASSWORD: anyText,
  REDIS_CLUSTER_NODES: nodeList,
  REDIS_USERNAME: anyText,
  REDIS_PASSWORD: anyText,

  REDIS_TLS(text = 'false'): boolean {
    if (/^(true|yes|on|1|false|no|off|0)$/i.test(text)) return /^(true|yes|on|1)$/i.test(text);
    throw new BadValue(`must be true or false, not ${JSON.stringify(text)}`);
  },

  FAIRLINE_REPLICA_ACKS(text = 'auto'): AckPolicy {
    if (text.toLowerCase() === 'auto') return 'auto';
    if (/^\d$/.test(text)) return Number(text);
    throw new BadValue(`must be auto or a number of Redis replicas from 0 to 9, not ${JSON.stringify(text)}`);
  },

  FAIRLINE_SECRET(text?: string): [string, ...string[]] | undefined {
    if (text === undefined) return undefined;
    const secrets = splitList(text);
    const [first, ...rest] = secrets;
    if (first !== undefined && secrets.every((secret) => secret.length >= 32)) return [first, ...rest];
    throw new BadValue('must have at least 32 characters, as must each entry of a comma-separated list');
  },

  FAIRLINE_ADMIN_TOKEN(text?: string): string | undefined {
    if (text === undefined || /^[!-~]{16,}$/.test(text)) return text;
    throw new BadValue('must have at least 16 characters, all printable ASCII with no spaces');
  },

  FAIRLINE_DATA_DIR(text = '.fairline'): string {
    if (!/^~(\/|$)/.test(text)) return text;
    throw new BadValue('starts with a "~" that no shell expanded: write the full path');
  },

  FAIRLINE_PUBLIC_URL(text?: string): string | undefined {
    if (text === undefined) return undefined;
    const url = URL.parse(text);
    if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname)
      return url.href.replace(/\/+$/, '');
    throw new BadValue('must look like https://shop.example/_fairline, with no user, query or fragment');
  },

  FAIRLINE_TRUST_PROXY(text = 'loopback'): string[] {
    return splitList(text).flatMap((entry) => {
      if (entry.toLowerCase() === 'loopback') return LOOPBACK;
      if (isRange(entry)) return entry;
      throw new BadValue(`must list addresses, CIDR ranges or "loopback", not ${JSON.stringify(entry)}`);
    });
  },

  FAIRLINE_WORKERS(text = '1'): number {
    if (text.toLowerCase() === 'auto') return availableParallelism();
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 256) return Number(text);
    throw new BadValue(`must be auto or a whole number from 1 to 256, not ${JSON.stringify(text)}`);
  },

  FAIRLINE_MAX_CONNECTIONS: (text?: string): number | undefined =>
    text === undefined ? undefined : wholeNumber(text, 8, 10_000_000),
  FAIRLINE_MAX_SOCKETS: (text?: string): number | undefined =>
    text === undefined ? undefined : wholeNumber(text, 0, 10_000_000),
  FAIRLINE_SLOW_CLIENT_SECONDS: (text = '30'): number => wholeNumber(text, 1, 600),
  /** Any longer would leave requests no time to finish before the deadline. */
  FAIRLINE_STOP_DELAY_SECONDS: (text = '0'): number => wholeNumber(text, 0, 5),

  FAIRLINE_LOG_LEVEL(text = 'info'): LevelWithSilent {
    const level = LOG_LEVELS.find((name) => name === text.toLowerCase());
    if (level) return level;
    throw new BadValue(`must be one of ${LOG_LEVELS.join(', ')}, not ${JSON.stringify(text)}`);
  },
};

function wholeNumber(text: string, min: number, max: number): number {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new BadValue(`must be a whole number from ${min} to ${max}, not ${JSON.stringify(text)}`);
}

function splitList(text: string): string[] {
  return text
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean);
}

function anyText(text?: string): string | undefined {
  return text;
}

function nodeList(text?: string): NodeAddress[] | undefined {
  if (text === undefined) return undefined;
  const entries = splitList(text).map((entry) => /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d{1,5})$/i.exec(entry));
  const nodes = entries.map((match) => ({ host: match?.[1] ?? match?.[2] ?? '', port: Number(match?.[3]) }));
  if (nodes.length > 0 && nodes.every(({ port }) => port > 0 && port <= 65_535)) return nodes;
  throw new BadValue('must list host:port pairs, separated by commas, with no scheme or password');
}
