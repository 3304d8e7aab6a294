import { randomBytes } from 'node:crypto';
import { type QueueSettings, Refusal } from '#protocol';
import { compileNumberFormat, type NumberFormat } from '../numbers/number-format.ts';
import type { StoredConfig } from '../scripts/script-types.ts';
import { type QueueKeys, queueKeys } from './queue-keys.ts';
import { rulesOf } from './queue-rules.ts';

/** The version of what Fairline stores in Redis. Raise it with any change that an older build would misread. */
export const FORMAT = 1;

/** What is stored of a queue besides its tickets and counters. */
export interface QueueDefinition {
  /** Random, so that nothing issued for a deleted queue opens a new one of the same name. */
  incarnation: string;
  shard: number;
  /** Visitors are hashed with this, not with the secret, so rotating the secret moves nobody. */
  salt: string;
  /** Decides the lottery, and is secret until the opening. */
  seed: string;
  settings: QueueSettings;
  /** Every format that the queue has had, oldest first. A ticket stores the position of its own. */
  numberFormats: string[];
}

/** A process's copy of a definition. Scripts refuse a copy whose revision is no longer the current one. */
export interface QueueConfig extends QueueDefinition {
  name: string;
  revision: string;
  /** Set once a script has found no opening ahead, after which joins need no lots. */
  isOpen: boolean;
  keys: QueueKeys;
  formatters: NumberFormat[];
  /** The position of today's format, as tickets store it. */
  formatMark: string;
}

export function randomText(bytes: number): string {
  return randomBytes(bytes).toString('base64url');
}

export function encodeConfig(definition: QueueDefinition): StoredConfig {
  const { incarnation, shard, salt, seed, settings } = definition;
  const numberFormats = [...new Set([...definition.numberFormats, settings.numberFormat])];
  return {
    revision: randomText(9),
    config: JSON.stringify({ format: FORMAT, incarnation, shard, salt, seed, settings, numberFormats }),
    rules: rulesOf(settings),
  };
}

export function decodeConfig(name: string, revision: string, stored: string): QueueConfig {
  const { format, ...definition } = JSON.parse(stored) as QueueDefinition & { format: number };
  // During an upgrade, a replica that is still old must leave what a new one has converted alone.
  if (format > FORMAT)
    throw new Refusal('unavailable', `Queue "${name}" has data of a newer Fairline than this replica.`);
  const { numberFormats, settings } = definition;
  return {
    ...definition,
    name,
    revision,
    isOpen: settings.opensAt === null,
    keys: queueKeys(name, settings.lanes),
    formatters: numberFormats.map(compileNumberFormat),
    formatMark: String(numberFormats.indexOf(settings.numberFormat) || ''),
  };
}
