import { randomBytes } from 'node:crypto';
import type { QueueSettings } from '#protocol';
import { LANGUAGE_MARKS } from '../numbers/alias.ts';
import { compileNumberFormat, type NumberFormat } from '../numbers/number-format.ts';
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
  /** Every format that the queue has had, oldest first. A ticket stores the position of its own. */
  numberFormats: string[];
}

/** A process's copy of a definition. Scripts refuse a copy whose revision is no longer the current one. */
export interface QueueConfig extends QueueDefinition {
  name: string;
  revision: string;
  /** Highest priority first. */
  lanes: readonly string[];
  keys: QueueKeys;
  formatters: NumberFormat[];
  /** The position of today's format, as tickets store it. */
  formatMark: string;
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
export function encodeConfig(definition: QueueDefinition): StoredConfig {
  const { incarnation, shard, salt, settings } = definition;
  const numberFormats = [...new Set([...definition.numberFormats, settings.numberFormat])];
  const rules = {
    lanes: LANES.map(storedLane),
    status: settings.status,
    maxWaiting: settings.maxWaiting ?? undefined,
    visitMs: toMs(settings.visitSeconds),
    aliasMark: LANGUAGE_MARKS[settings.aliasLanguage],
    retentionMs: toMs(settings.retentionSeconds),
  };
  return {
    revision: randomText(9),
    config: JSON.stringify({ incarnation, shard, salt, settings, numberFormats }),
    rules: JSON.stringify(rules),
  };
}

export function decodeConfig(name: string, revision: string, stored: string): QueueConfig {
  const definition = JSON.parse(stored) as QueueDefinition;
  const { numberFormats, settings } = definition;
  return {
    ...definition,
    name,
    revision,
    lanes: LANES,
    keys: queueKeys(name, LANES),
    formatters: numberFormats.map(compileNumberFormat),
    formatMark: String(numberFormats.indexOf(settings.numberFormat) || ''),
  };
}
