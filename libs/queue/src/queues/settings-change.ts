import { type QueueSettings, Refusal } from '#protocol';
import { newSeed } from '../lottery/draw.ts';
import type { QueueScripts } from '../scripts/script-types.ts';
import { encodeConfig, type QueueDefinition } from './queue-config.ts';

/** Applies changes to settings, and refuses those that contradict each other. */
export function mergeSettings(current: QueueSettings, changes: Partial<QueueSettings>): QueueSettings {
  const merged = { ...current, ...changes };
  // As browsers write them: in lower case, with no default port and no slash.
  merged.allowedOrigins = merged.allowedOrigins.map((origin) => new URL(origin).origin);
  const { visitSeconds, maxVisitSeconds } = merged;
  if (visitSeconds === null || maxVisitSeconds === null || maxVisitSeconds >= visitSeconds) return merged;
  if (changes.maxVisitSeconds === undefined) return { ...merged, maxVisitSeconds: visitSeconds };
  throw new Refusal(
    'invalid_request',
    `maxVisitSeconds must be at least visitSeconds, which is ${visitSeconds}.`,
  );
}

/** Whether everyone keeps their lane and their order, and anonymous visitors their lane. */
function onlyAddsLanes(before: string[], after: string[]): boolean {
  return (
    before.at(-1) === after.at(-1) && after.filter((lane) => before.includes(lane)).join() === before.join()
  );
}

function instantOf(time: string | null): number | null {
  return time === null ? null : Date.parse(time);
}

/** The new definition, with the conditions that only the script can check without a race. */
export function planChange(
  current: QueueDefinition,
  beforeOpening: boolean,
  changes: Partial<QueueSettings>,
): QueueScripts['configure']['args'] {
  const settings = mergeSettings(current.settings, changes);
  const moved = instantOf(settings.opensAt) !== instantOf(current.settings.opensAt);
  const isNewOpening = moved && !beforeOpening && settings.opensAt !== null;
  const plan: QueueScripts['configure']['args'] = encodeConfig({
    ...current,
    settings,
    seed: isNewOpening ? newSeed() : current.seed,
  });
  if (moved && beforeOpening) plan.ifOpened = 'just_opened';
  if (moved && beforeOpening && settings.opensAt === null) plan.ifPeopleWait = 'lottery_in_use';
  if (isNewOpening) plan.ifPeopleWait = 'opening_needs_empty_line';
  if (!onlyAddsLanes(current.settings.lanes, settings.lanes)) plan.ifPeopleWait = 'lanes_in_use';
  return plan;
}
