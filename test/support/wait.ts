import { setTimeout as sleep } from 'node:timers/promises';

type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>;

/**
 * Resolves to the first truthy result of `condition`. A throw counts as "not yet", so the condition may hold
 * assertions; the last one is reported if time runs out.
 */
export async function until<T>(condition: () => T | Promise<T>, timeoutMs = 20_000): Promise<Truthy<T>> {
  const deadline = Date.now() + timeoutMs;
  let last = 'it stayed false';
  do {
    try {
      const result = await condition();
      if (result) return result as Truthy<T>;
    } catch (error) {
      last = String(error);
    }
    await sleep(20);
  } while (Date.now() < deadline);
  throw new Error(`Waited ${timeoutMs} ms for ${condition.toString()}: ${last}`);
}
