import type { Observable } from 'rxjs';
import { AdminLog } from './access/admin-log.ts';
import { ApiKeys } from './access/api-keys.ts';
import { QueueHistory } from './history/queue-history.ts';
import { preflight } from './connection/preflight.ts';
import { type ConnectionOptions, RedisConnection } from './connection/redis-connection.ts';
import { ChangeFeed } from './feed/change-feed.ts';
import { QueueAudit } from './queues/queue-audit.ts';
import { GroupCommit } from './flow/group-commit.ts';
import type { QueueConfig } from './queues/queue-config.ts';
import { QueueRegistry } from './queues/queue-registry.ts';
import { ScriptRunner } from './scripts/script-runner.ts';
import { AdminTickets } from './tickets/admin-tickets.ts';
import { HandoffCodes } from './tickets/handoff-codes.ts';
import { Presence } from './tickets/presence.ts';
import { TicketFinder } from './tickets/ticket-finder.ts';
import { VisitorTickets } from './tickets/visitor-tickets.ts';

const MAX_PENDING_LOADS = 8192;

/** All of Fairline's state in Redis. Expected outcomes, an outage among them, reject with a `Refusal`. */
export class QueueStore {
  readonly queues: QueueRegistry;
  readonly visitors: VisitorTickets;
  readonly admin: AdminTickets;
  readonly presence: Presence;
  readonly codes: HandoffCodes;
  readonly finder: TicketFinder;
  readonly history: QueueHistory;
  readonly keys: ApiKeys;
  readonly log: AdminLog;
  readonly audit: QueueAudit;
  readonly feed: ChangeFeed;
  /** Names each queue whose upkeep should run soon because of something that this process did. */
  readonly upkeepWakes$: Observable<string>;
  readonly failures$: Observable<string>;
  private readonly connection: RedisConnection;
  private readonly runner: ScriptRunner;
  private readonly loads: GroupCommit<null, QueueConfig>;

  private constructor(connection: RedisConnection, { log }: ConnectionOptions) {
    this.connection = connection;
    this.runner = new ScriptRunner(connection);
    this.queues = new QueueRegistry(connection, this.runner);
    this.presence = new Presence(this.runner);
    this.visitors = new VisitorTickets(this.runner, this.presence);
    this.admin = new AdminTickets(this.runner);
    this.audit = new QueueAudit(this.runner, log);
    this.codes = new HandoffCodes(this.runner);
    this.finder = new TicketFinder(this.runner);
    this.history = new QueueHistory(this.runner);
    this.keys = new ApiKeys(connection);
    this.log = new AdminLog(connection);
    this.feed = new ChangeFeed(connection, this.runner);
    this.loads = new GroupCommit(async (queue, { length }) => {
      return new Array<QueueConfig>(length).fill(await this.runner.loadConfig(queue));
    }, MAX_PENDING_LOADS);
    this.failures$ = connection.failures$;
    this.upkeepWakes$ = this.runner.wakes$;
  }

  /** Rejects, with the cause, if Redis cannot be used now. Later outages are ridden out. */
  static async open(options: ConnectionOptions): Promise<QueueStore> {
    const connection = new RedisConnection(options);
    await preflight(connection, options).catch((error: unknown) => {
      connection.topology.close();
      throw error;
    });
    return new QueueStore(connection, options);
  }

  /** The settings that this process last saw, without asking Redis. */
  cachedConfig(queue: string): QueueConfig | undefined {
    return this.runner.cachedConfig(queue);
  }

  /** The settings as they are now. Requests that arrive together share one read. */
  loadConfig(queue: string): Promise<QueueConfig> {
    return this.loads.submit(queue, null);
  }

  /** In a Cluster one primary is enough, since the others' queues would fail on any replica alike. */
  ping(): Promise<void> {
    return this.connection.ping();
  }

  close(): void {
    this.presence.close();
    this.feed.close();
    this.connection.topology.close();
  }
}
