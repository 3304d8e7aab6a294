import type { JoinedTicket, Queue, QueueSettings, TicketState } from '#protocol';
import { type Deployment, useDeployment } from '../integration/deployment.ts';
import { eventually } from '../integration/eventually.ts';
import type { QueueApi } from '../support/api.ts';

const PATIENCE_MS = 30_000;

export type Three<T> = [T, T, T];

export interface Trio extends Deployment {
  /** A new queue, through each of the replicas. */
  open(settings?: Partial<QueueSettings>): Promise<Three<QueueApi>>;
}

/** Three replicas on one Redis, for a file of concurrent tests. */
export function useTrio(envs: Three<Record<string, string>> = [{}, {}, {}]): Trio {
  const deployment = useDeployment(envs, { concurrent: true });
  return {
    ...deployment,
    async open(settings) {
      const queue = await deployment.queue(settings);
      return [queue, queue.via(deployment.replica(1)), queue.via(deployment.replica(2))];
    },
  };
}

/** Three visitors who join by themselves, one after another. */
export async function joinThree(queue: QueueApi): Promise<Three<JoinedTicket>> {
  return [await queue.join(), await queue.join(), await queue.join()];
}

/** Looks as an admin, which is neither presence nor a claim. */
export function becomes(queue: QueueApi, ticket: { id: string }, state: TicketState): Promise<void> {
  return eventually(async () => {
    expect((await queue.ticket(ticket)).state).toBe(state);
  }, PATIENCE_MS);
}

export function countsReach(queue: QueueApi, counts: Partial<Queue['counts']>): Promise<void> {
  return eventually(async () => {
    expect((await queue.describe()).counts).toMatchObject(counts);
  }, PATIENCE_MS);
}

export function refusal(code: string, detail: RegExp): object {
  return { code, detail: expect.stringMatching(detail) as string };
}
