import assert from 'node:assert/strict';
import type { RedisNode } from '../support/redis-topologies.ts';
import { until } from '../support/wait.ts';

export const DESK_FEED = 'fairline:{desk}:feed';

/** The versions in the feed of the queue that is drained, oldest first. */
export async function feedVersions({ call }: RedisNode): Promise<string[]> {
  return (await call<[string][]>('XRANGE', DESK_FEED, '-', '+')).map(([version]) => version);
}

/** How many times Redis has replied with this error. */
export async function errorCount({ call }: RedisNode, error: string): Promise<number> {
  return Number(
    new RegExp(`errorstat_${error}:count=(\\d+)`).exec(await call('INFO', 'errorstats'))?.[1] ?? 0,
  );
}

export async function promoted({ call }: RedisNode): Promise<void> {
  await until(async () => (await call<[string]>('ROLE'))[0] === 'master', 40_000);
}

/** Leaves a replica running but unable to sign in to its primary. Returns the way to let it back. */
export async function cutOff({ call }: RedisNode): Promise<() => Promise<unknown>> {
  await call('CONFIG', 'SET', 'masterauth', 'not the password');
  assert.equal(await call('CLIENT', 'KILL', 'TYPE', 'master'), 1, 'The replica had no link to cut');
  return () => call('CONFIG', 'SET', 'masterauth', '');
}
