import { randomBytes } from 'node:crypto';
import type { QueueSettings } from '#protocol';
import type { StoredConfig } from '../scripts/script-types.ts';
import { type QueueKeys, queueKeys } from './queue-keys.ts';

/** What is stored of a queue besides its tickets and counters. */
export interface QueueDefinition {
  /** Random, so that nothing issued for a deleted queue opens a new one of the same name. */
  incarnation: string;
  shard: number;
  /** Visitors are hashed with this, not with the secret, so rotating the secret moves nobody. */
  salt: string;
  settings: QueueSettings;
}

/** A process's copy of a definition. Scripts refuse a copy whose revision is no longer the current one. */
export interface QueueConfig extends QueueDefinition {
  name: string;
  revision: string;
  /** Highest priority first. */
  lanes: readonly string[];
  keys: QueueKeys;
}

const LANES = ['general'];

export function randomText(bytes: number): string {
  return randomBytes(bytes).toString('base64url');
}

/** The commonest lane is stored as no text at all, which saves its name in every record. */
export function storedLane(lane: string): string {
  return lane === 'general' ? '' : lane;
}

export function laneName(stored: string): string {
  return stored || 'general';
}

function toMs(seconds: number | null): number | undefined {
  return seconds === null ? undefined : seconds * 1000;
}

/** `rules` repeats the settings that scripts need, without nulls, so that they parse no titles or messages. */
export function encodeConfig({ incarnation, shard, salt, settings }: QueueDefinition): StoredConfig {
  const rules = {
    lanes: LANES.map(storedLane),
    status: settings.status,
    maxWaiting: settings.maxWaiting ?? undefined,
    visitMs: toMs(settings.visitSeconds),
    retentionMs: toMs(settings.retentionSeconds),
  };
  return {
    revision: randomText(9),
    config: JSON.stringify({ incarnation, shard, salt, settings }),
    rules: JSON.stringify(rules),
  };
}

export function decodeConfig(name: string, revision: string, config: string): QueueConfig {
  return {
    ...(JSON.parse(config) as QueueDefinition),
    name,
    revision,
    lanes: LANES,
    keys: queueKeys(name, LANES),
  };
}
