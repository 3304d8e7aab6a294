import {
  type FlowSample,
  QUEUE_NAME,
  type QueueSettings,
  Refusal,
  TICKET_STATES,
  type TicketState,
} from '#protocol';
import type { RedisConnection } from '../connection/redis-connection.ts';
import { isQueueGone } from '../scripts/refusals.ts';
import type { Moment, ScriptRunner } from '../scripts/script-runner.ts';
import { encodeConfig, type QueueConfig, randomText } from './queue-config.ts';
import { queueKey, REGISTRY_KEYS } from './queue-keys.ts';
import { laneName } from './queue-rules.ts';
import { planChange } from './settings-change.ts';
import { newSeed } from '../lottery/draw.ts';
import { EPOCH_MS } from '../tickets/ticket-id.ts';

export interface Upkeep {
  config: QueueConfig;
  dueInMs: number;
  /** Whether it is this caller's turn to run the audit. */
  audit: boolean;
  flow: FlowSample;
}

export interface QueueStatus extends Moment {
  joined: number;
  counts: Record<TicketState, number>;
}

/**
 * Creates, changes and deletes queues. The registry lies outside their hash slots, so a name is reserved before
 * its queue starts and released some time after it is gone; a crash in between leaves only a spare entry.
 */
export class QueueRegistry {
  private readonly connection: RedisConnection;
  private readonly runner: ScriptRunner;

  constructor(connection: RedisConnection, runner: ScriptRunner) {
    this.connection = connection;
    this.runner = runner;
  }

  /** Every queue's name, and for a while those of deleted queues. */
  async names(): Promise<string[]> {
    return (await this.connection.read(REGISTRY_KEYS[0], (redis) => redis.hkeys(REGISTRY_KEYS[0]))).sort();
  }

  /** Returns false, and changes nothing, if the queue exists. */
  async create(name: string, settings: QueueSettings): Promise<boolean> {
    if (!QUEUE_NAME.test(name)) {
      throw new Refusal(
        'invalid_request',
        'A queue name has 1 to 64 lower-case letters, digits, "-" or "_", and starts with a letter or digit.',
      );
    }
    const reservation = await this.runner.runOnKeys('reserve', REGISTRY_KEYS, { name });
    if (!reservation)
      throw new Refusal('conflict', 'There are 8,192 queues, which is the limit. Delete one first.');
    const { shard, reservedUntil } = reservation;
    const stored = encodeConfig({
      incarnation: randomText(6),
      shard,
      salt: randomText(18),
      seed: newSeed(),
      settings,
      numberFormats: [],
    });
    const outcome = await this.runner.runOnKeys('create', [queueKey(name, 'meta')], {
      ...stored,
      reservedUntil,
    });
    if (outcome === 'late')
      throw new Refusal('unavailable', 'Redis was too slow to create the queue. Retry.');
    return outcome === 'created';
  }

  /** Concurrent updates each apply to the other's result. */
  async update(name: string, changes: Partial<QueueSettings>): Promise<void> {
    for (;;) {
      const seen = await this.status(name);
      const plan = planChange(seen.config, seen.beforeOpening, changes);
      if (await this.runner.runWith('configure', seen.config, plan)) return;
    }
  }

  async status(name: string): Promise<QueueStatus> {
    const { counts, ...status } = await this.runner.run('count', name, () => ({}));
    const ordered = Object.fromEntries(TICKET_STATES.map((state) => [state, counts[state]]));
    return { ...status, counts: ordered as QueueStatus['counts'] };
  }

  async statuses(): Promise<QueueStatus[]> {
    const unlessGone = (error: unknown): [] => {
      if (isQueueGone(error)) return [];
      throw error;
    };
    return (
      await Promise.all((await this.names()).map((name) => this.status(name).catch(unlessGone)))
    ).flat();
  }

  async delete(name: string, force: boolean): Promise<void> {
    await this.runner.run('destroy', name, () => ({ force }));
  }

  /** Frees the name and shard number of a queue that is gone, once no creation can be under way. */
  async releaseIfGone(name: string): Promise<void> {
    const checkedAt = await this.runner.runOnKeys('vacant', [queueKey(name, 'meta')], {});
    if (checkedAt !== false) await this.runner.runOnKeys('release', REGISTRY_KEYS, { name, checkedAt });
  }

  /** Runs one bounded step of a queue's timed work and says when the next is due, and whether to audit. */
  async upkeep(name: string): Promise<Upkeep> {
    const { config, now, beforeOpening, dueInMs, audit, flow } = await this.runner.run(
      'upkeep',
      name,
      () => ({}),
    );
    const named = (byLane: Record<string, number>): Record<string, number> =>
      Object.fromEntries(Object.entries(byLane).map(([lane, count]) => [laneName(lane), count]));
    const lanes = { waiting: named(flow.waiting), entered: named(flow.entered) };
    return { config, dueInMs, audit, flow: { ...flow, ...lanes, atMs: EPOCH_MS + now, beforeOpening } };
  }
}
