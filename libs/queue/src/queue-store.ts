import type { Observable } from 'rxjs';
import { type ConnectionOptions, RedisConnection } from './connection/redis-connection.ts';
import { ChangeFeed } from './feed/change-feed.ts';
import { QueueAudit } from './queues/queue-audit.ts';
import type { QueueConfig } from './queues/queue-config.ts';
import { QueueRegistry } from './queues/queue-registry.ts';
import { ScriptRunner } from './scripts/script-runner.ts';
import { AdminTickets } from './tickets/admin-tickets.ts';
import { Presence } from './tickets/presence.ts';
import { VisitorTickets } from './tickets/visitor-tickets.ts';

/** All of Fairline's state in Redis. Expected outcomes, an outage among them, reject with a `Refusal`. */
export class QueueStore {
  readonly queues: QueueRegistry;
  readonly visitors: VisitorTickets;
  readonly admin: AdminTickets;
  readonly presence: Presence;
  readonly audit: QueueAudit;
  readonly feed: ChangeFeed;
  /** Names each queue whose upkeep should run soon because of something that this process did. */
  readonly upkeepWakes$: Observable<string>;
  private readonly connection: RedisConnection;
  private readonly runner: ScriptRunner;

  private constructor(connection: RedisConnection, { log }: ConnectionOptions) {
    this.connection = connection;
    this.runner = new ScriptRunner(connection);
    this.queues = new QueueRegistry(connection, this.runner);
    this.presence = new Presence(this.runner);
    this.visitors = new VisitorTickets(this.runner, this.presence);
    this.admin = new AdminTickets(this.runner);
    this.audit = new QueueAudit(this.runner, log);
    this.feed = new ChangeFeed(connection, this.runner);
    this.upkeepWakes$ = this.runner.wakes$;
  }

  static async open(options: ConnectionOptions): Promise<QueueStore> {
    return new QueueStore(await RedisConnection.open(options), options);
  }

  /** The settings that this process last saw, without asking Redis. */
  cachedConfig(queue: string): QueueConfig | undefined {
    return this.runner.cachedConfig(queue);
  }

  loadConfig(queue: string): Promise<QueueConfig> {
    return this.runner.loadConfig(queue);
  }

  async ping(): Promise<void> {
    await this.connection.command((redis) => redis.ping());
  }

  close(): void {
    this.presence.close();
    this.feed.close();
    this.connection.close();
  }
}
