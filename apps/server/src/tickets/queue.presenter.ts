import type { Queue, QueueSummary } from '#protocol';
import type { Moment, QueueStatus } from '#queue';

export function presentQueue({ config, joined, counts }: QueueStatus): Queue {
  return { name: config.name, settings: config.settings, admission: 'manual', joined, counts };
}

export function presentSummary({ config }: Moment, waiting: number): QueueSummary {
  const { title, message, status } = config.settings;
  return {
    name: config.name,
    title,
    message,
    status,
    admission: 'manual',
    waiting,
    opensInSeconds: null,
    lottery: null,
  };
}
