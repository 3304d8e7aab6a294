import { becomes, type Trio } from './trio.ts';

/**
 * Waits until absence has been counted for this long. That clock stops whenever a busy machine stalls, so a
 * sleep would not do: this times an away ticket's grace in a queue of its own, after its four seconds to claim.
 */
export async function absenceOf(trio: Trio, seconds: number): Promise<void> {
  const queue = await trio.queue({ capacity: 1, claimSeconds: 4, graceSeconds: seconds - 4 });
  for (const ticket of await queue.fill(1)) await becomes(queue, ticket, 'expired');
}
