import { QUEUE_NAME } from '#protocol';
import { exemptPaths } from './exempt.paths.ts';
import type { GateError } from './gate.error.ts';

export interface GateOptions {
  /** Where browsers reach Fairline: its `FAIRLINE_PUBLIC_URL`. */
  url: string;
  queue: string;
  /** Where this server reaches Fairline, if not at `url`. */
  internalUrl?: string | undefined;
  /** This site's origin as browsers see it, where a proxy hides the scheme or the host. */
  siteUrl?: string | undefined;
  /** Paths that need no turn. `/static/` and `/static/*` cover all below; any other, and `/`, only itself. */
  exempt?: readonly string[] | undefined;
  /** What newcomers get while Fairline cannot be reached: a page that retries (the default), or the site. */
  whenUnreachable?: 'closed' | 'open' | undefined;
  /** The limit on each call to Fairline; 2,000 by default. */
  timeoutMs?: number | undefined;
  /** Told of an outage, at most once in 10 s. By default it is a console warning. */
  onError?: ((error: GateError) => void) | undefined;
}

export interface GateConfig {
  url: string;
  queue: string;
  internalUrl: string;
  siteUrl: string | undefined;
  isExempt: (path: string) => boolean;
  whenUnreachable: 'closed' | 'open';
  timeoutMs: number;
  onError: (error: GateError) => void;
}

function demand(holds: unknown, name: keyof GateOptions, rule: string): asserts holds {
  if (!holds) throw new TypeError(`fairline/gate: ${name} must be ${rule}.`);
}

function baseUrl(name: keyof GateOptions, text: string): string {
  const url = URL.parse(text);
  demand(
    url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname,
    name,
    'an address that starts with http:// or https://, with no user, query or fragment',
  );
  return url.href.replace(/\/+$/, '');
}

function isPathList(paths: unknown): boolean {
  const isPath = (path: unknown): boolean =>
    typeof path === 'string' && /^\/(?!\/)([^?#*\\]*|[^?#*\\]+\/\*)$/.test(path);
  return Array.isArray(paths) && paths.every(isPath);
}

/** Checks the options and fills in the defaults. An error names the option. */
export function readOptions(options: GateOptions): GateConfig {
  const {
    url,
    queue,
    internalUrl = url,
    siteUrl,
    exempt = [],
    whenUnreachable = 'closed',
    timeoutMs = 2000,
    onError = (error: GateError): void => console.warn(error.message),
    ...unknown
  } = { ...options };
  const [stray] = Object.keys(unknown);
  if (stray) throw new TypeError(`fairline/gate: ${stray} is not an option.`);
  const addresses = {
    url: baseUrl('url', url),
    internalUrl: baseUrl('internalUrl', internalUrl),
    siteUrl: siteUrl === undefined ? undefined : baseUrl('siteUrl', siteUrl),
  };
  demand(
    !addresses.siteUrl || new URL(addresses.siteUrl).pathname === '/',
    'siteUrl',
    'an origin, with no path',
  );
  demand(
    typeof queue === 'string' && QUEUE_NAME.test(queue),
    'queue',
    `a name that matches ${QUEUE_NAME.source}`,
  );
  demand(isPathList(exempt), 'exempt', 'an array of paths such as "/health" or "/static/*", with no query');
  demand(['closed', 'open'].includes(whenUnreachable), 'whenUnreachable', '"closed" or "open"');
  demand(
    Number.isInteger(timeoutMs) && timeoutMs > 0 && timeoutMs <= 60_000,
    'timeoutMs',
    'a whole number from 1 to 60,000',
  );
  demand(typeof onError === 'function', 'onError', 'a function');
  return { ...addresses, queue, isExempt: exemptPaths(exempt), whenUnreachable, timeoutMs, onError };
}
