import { until } from '../support/wait.ts';

/** Waits until an assertion holds. */
export async function eventually(assertion: () => unknown, timeoutMs = 8000): Promise<void> {
  await until(async () => {
    await assertion();
    return true;
  }, timeoutMs);
}

/** Waits until a watcher shows this state and rank. */
export function shows(watcher: { shown: object }, state: string, rank: number | null = null): Promise<void> {
  return eventually(() => {
    expect(watcher.shown).toEqual({ state, rank });
  });
}
