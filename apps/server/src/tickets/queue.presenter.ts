import { admissionOf, type Queue, type QueueSummary } from '#protocol';
import { EPOCH_MS, type Moment, type QueueStatus, seedHashOf } from '#queue';

export function presentQueue({ config: { name, settings }, joined, counts }: QueueStatus): Queue {
  return { name, settings, admission: admissionOf(settings), joined, counts };
}

/** By Redis's clock, so that a visitor's own clock does not matter. Null unless an opening is ahead. */
export function opensInMs({ config, now, beforeOpening }: Moment): number | null {
  return beforeOpening ? Date.parse(config.settings.opensAt as string) - EPOCH_MS - now : null;
}

export function presentSummary(moment: Moment, waiting: number): QueueSummary {
  const { name, settings, seed } = moment.config;
  const { title, message, status, opensAt } = settings;
  const untilOpen = opensInMs(moment);
  return {
    name,
    title,
    message,
    status,
    admission: admissionOf(settings),
    waiting,
    opensInSeconds: untilOpen && Math.ceil(untilOpen / 1000),
    lottery: opensAt === null ? null : { seedHash: seedHashOf(seed), ...(untilOpen === null && { seed }) },
  };
}
