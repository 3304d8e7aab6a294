import { Subject } from 'rxjs';
import { QUEUE_NAME, Refusal } from '#protocol';
import type { RedisConnection } from '../connection/redis-connection.ts';
import { decodeConfig, type QueueConfig } from '../queues/queue-config.ts';
import { queueKey } from '../queues/queue-keys.ts';
import { JobCalls } from './job-calls.ts';
import { refusalOf, type RefusalTag } from './refusals.ts';
import type { QueueScripts, RegistryScripts } from './script-types.ts';

/** The settings and the Redis time at which a result holds. */
export interface Moment {
  config: QueueConfig;
  /** Milliseconds since the stamp's epoch. */
  now: number;
  /** The same, less all outages: the clock of absence. */
  presence: number;
  beforeOpening: boolean;
}

export type Ran<Name extends keyof QueueScripts> = QueueScripts[Name]['result'] & Moment;

const MAX_STALE_TRIES = 20;

/** Runs scripts against this process's copy of each queue's settings, and refreshes a copy that is refused. */
export class ScriptRunner {
  /** Names each queue in which this process made something fall due. */
  readonly wakes$ = new Subject<string>();
  private readonly connection: RedisConnection;
  private readonly calls: JobCalls;
  private readonly configs = new Map<string, QueueConfig>();

  constructor(connection: RedisConnection) {
    this.connection = connection;
    this.calls = new JobCalls(connection);
  }

  /** The copy at hand, which may be out of date. */
  cachedConfig(queue: string): QueueConfig | undefined {
    return this.configs.get(queue);
  }

  isReplicated({ keys }: QueueConfig): boolean {
    return this.connection.isReplicated(keys.all[0] as string);
  }

  async loadConfig(queue: string): Promise<QueueConfig> {
    if (!QUEUE_NAME.test(queue)) throw refusalOf('queue_not_found', queue);
    const meta = queueKey(queue, 'meta');
    const known = this.configs.get(queue);
    // The definition can hold a logo, so it is fetched only when it has changed.
    if (
      known &&
      known.revision === (await this.connection.read(meta, (redis) => redis.hget(meta, 'revision')))
    )
      return known;
    const [revision, stored] = await this.connection.read(meta, (redis) =>
      redis.hmget(meta, 'revision', 'config'),
    );
    if (!revision || !stored) {
      this.configs.delete(queue);
      throw refusalOf('queue_not_found', queue);
    }
    const config = decodeConfig(queue, revision, stored);
    this.configs.set(queue, config);
    return config;
  }

  /** A script that finds the settings stale has written nothing, so `argsFor` is asked again. */
  async run<Name extends keyof QueueScripts>(
    script: Name,
    queue: string,
    argsFor: (config: QueueConfig) => QueueScripts[Name]['args'],
  ): Promise<Ran<Name>> {
    let config = this.configs.get(queue) ?? (await this.loadConfig(queue));
    for (let tries = 0; tries < MAX_STALE_TRIES; tries++) {
      const result = await this.runWith(script, config, argsFor(config));
      if (result) return result;
      config = await this.loadConfig(queue);
    }
    throw new Refusal(
      'unavailable',
      `The settings of queue "${queue}" keep changing. Retry with the same key.`,
    );
  }

  /** Undefined if `config` is stale. */
  async runWith<Name extends keyof QueueScripts>(
    script: Name,
    config: QueueConfig,
    args: QueueScripts[Name]['args'],
  ): Promise<Ran<Name> | undefined> {
    const keys = script === 'read' ? config.keys.forReading : config.keys.all;
    const reply = await this.calls.send(script, {
      keys,
      revision: config.revision,
      args: JSON.stringify(args),
    });
    if (reply === null) return undefined;
    if (typeof reply === 'string') throw new Error(`The ${script} script failed: ${reply}`);
    const [now, presence, json, rows] = reply;
    const result = JSON.parse(json) as Ran<Name> & { refusal?: RefusalTag; wake?: true };
    if (result.refusal) throw refusalOf(result.refusal, config.name);
    if (result.wake) this.wakes$.next(config.name);
    const beforeOpening = 'beforeOpening' in result;
    config.isOpen ||= !beforeOpening;
    return Object.assign(result, { config, now, presence, rows, beforeOpening });
  }

  async runOnKeys<Name extends keyof RegistryScripts>(
    script: Name,
    keys: readonly string[],
    args: RegistryScripts[Name]['args'],
  ): Promise<RegistryScripts[Name]['result']> {
    const reply = await this.connection.script(script, keys, JSON.stringify(args));
    return JSON.parse(reply as string) as RegistryScripts[Name]['result'];
  }
}
