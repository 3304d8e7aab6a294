import { Redis, ReplyError } from 'ioredis';
import { exhaustMap, interval, Subject, type Subscription } from 'rxjs';
import { Refusal } from '#protocol';
import { type LuaReader, readScript, SCRIPT_NAMES } from '../scripts/script-source.ts';

export type RedisAddress = { url: string } | { socketPath: string };

export interface StoreLog {
  info(message: string): void;
  warn(fields: object, message: string): void;
}

export interface ConnectionOptions {
  address: RedisAddress;
  log: StoreLog;
  readLua?: LuaReader;
}

const COMMAND_TIMEOUT_MS = 2000;
const PING_EVERY_MS = 1000;
/** Replies with which a working Redis says "not now". Any other error reply is a fault of ours. */
const PASSING_REPLY = /^(OOM|LOADING|BUSY|READONLY|MISCONF|MASTERDOWN|NOREPLICAS|CLUSTERDOWN|TRYAGAIN)\b/;

type ScriptCommand = (keyCount: number, keys: readonly string[], ...args: string[]) => Promise<unknown>;

function createClient(address: RedisAddress): Redis {
  const options = {
    lazyConnect: true,
    // A command whose reply is lost may have run, so it fails at once and is never sent again.
    autoResendUnfulfilledCommands: false,
    maxRetriesPerRequest: 0,
    enableOfflineQueue: false,
    commandTimeout: COMMAND_TIMEOUT_MS,
    connectTimeout: COMMAND_TIMEOUT_MS,
    disconnectTimeout: 100,
    retryStrategy: (attempt: number): number => Math.min(attempt * 50, 500),
  };
  return 'url' in address
    ? new Redis(address.url, options)
    : new Redis({ ...options, path: address.socketPath });
}

function asUnavailable(error: Error, failures$: Subject<string>): never {
  const reason = PASSING_REPLY.exec(error.message)?.[1];
  failures$.next(reason ?? (error instanceof ReplyError ? 'ERR' : 'UNREACHABLE'));
  if (error instanceof ReplyError && !reason) throw error;
  const cause = reason ? `Redis cannot serve this now (${reason}).` : 'Redis is out of reach.';
  throw new Refusal('unavailable', `${cause} Retry with the same key.`);
}

/** The process's way to Redis. Calls fail quickly, as `unavailable`, while Redis is down or hangs. */
export class RedisConnection {
  /** Why each failed call failed: the first word of Redis's reply, or UNREACHABLE. */
  readonly failures$ = new Subject<string>();
  private readonly fail = (error: Error): never => asUnavailable(error, this.failures$);
  private readonly client: Redis;
  private readonly watchdog: Subscription;

  private constructor(client: Redis, { log, readLua }: ConnectionOptions) {
    this.client = client;
    for (const name of SCRIPT_NAMES)
      client.defineCommand(`fairline:${name}`, { lua: readScript(name, readLua) });
    let up = true;
    client.on('reconnecting', () => {
      if (up) log.warn({}, 'Lost the connection to Redis');
      up = false;
    });
    client.on('ready', () => {
      log.info('Connected to Redis again');
      up = true;
    });
    this.watchdog = interval(PING_EVERY_MS)
      .pipe(exhaustMap(() => this.dropIfSilent()))
      .subscribe();
  }

  /** Rejects, with the cause, if Redis cannot be reached now. Later outages are ridden out. */
  static async open(options: ConnectionOptions): Promise<RedisConnection> {
    const client = createClient(options.address);
    let cause: Error | undefined;
    client.on('error', (error: Error) => (cause = error));
    try {
      await client.connect();
    } catch (error) {
      client.disconnect();
      throw new Error(`Cannot reach Redis: ${(cause ?? (error as Error)).message}`, { cause: error });
    }
    return new RedisConnection(client, options);
  }

  script(name: string, keys: readonly string[], ...args: string[]): Promise<unknown> {
    const commands = this.client as unknown as Record<string, ScriptCommand>;
    return (commands[`fairline:${name}`] as ScriptCommand)(keys.length, keys, ...args).catch(this.fail);
  }

  command<T>(send: (client: Redis) => Promise<T>): Promise<T> {
    return send(this.client).catch(this.fail);
  }

  /** A second connection with the same settings, not yet open, for subscriptions. */
  duplicate(): Redis {
    return this.client.duplicate({ autoResubscribe: false });
  }

  close(): void {
    this.watchdog.unsubscribe();
    this.client.disconnect();
  }

  /** A peer that vanished leaves the socket open for minutes. */
  private async dropIfSilent(): Promise<void> {
    const { stream } = this.client;
    if (this.client.status !== 'ready') return;
    await this.client.ping().catch((error: unknown) => {
      if (!(error instanceof ReplyError)) stream.destroy();
    });
  }
}
