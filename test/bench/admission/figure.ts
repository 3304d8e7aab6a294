import type { QueueSettings, Ticket } from '#protocol';
import type { QueueApi } from '../../support/api.ts';

/** A row of the report. */
export interface Figure {
  name: string;
  measured: string;
  /** Left out of a figure that is only reported. */
  target?: { text: string; met: boolean };
}

/** Makes a new queue, and gives it through each of three replicas. */
export type OpenQueue = (settings: Partial<QueueSettings>) => Promise<[QueueApi, QueueApi, QueueApi]>;

/** By Redis's clock, which is this machine's. */
export function admittedAtMs({ id, admittedAt }: Ticket): number {
  if (admittedAt === undefined) throw new Error(`Ticket ${id} is not admitted`);
  return Date.parse(admittedAt);
}

export function grouped(count: number): string {
  return Math.round(count).toLocaleString('en');
}

/** Adds tickets through all the replicas at once, and keeps none of the replies. */
export async function crowd(replicas: QueueApi[], count: number): Promise<void> {
  let left = count;
  const feed = async (queue: QueueApi): Promise<void> => {
    while (left > 0) {
      const batch = Math.min(left, 1000);
      left -= batch;
      await queue.fill(batch);
    }
  };
  await Promise.all(replicas.map(feed));
}
