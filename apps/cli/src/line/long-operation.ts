import { setTimeout as sleep } from 'node:timers/promises';
import { InvalidArgumentError, Option } from 'commander';
import type { Queue } from '#protocol';
import type { AdminApi } from '../api/admin.api.ts';
import { EXIT, Failure } from '../failure.ts';
import { warn } from '../terminal/output.ts';
import { progressBar } from '../terminal/progress-bar.ts';

const POLL_MS = 250;

export interface Resumable {
  idempotencyKey?: string;
}

export function keyOption(): Option {
  return new Option('--idempotency-key <key>', 'a repeat with the same key has no second effect').argParser(
    (key) => {
      // The API takes 128, and a step's number is added.
      if (/^[!-~]{1,120}$/.test(key)) return key;
      throw new InvalidArgumentError('It must be 1 to 120 printable ASCII characters with no spaces.');
    },
  );
}

/** Runs a drain or a clear under one key. If it ends with its outcome unknown, the operator is given that key. */
export async function resumably<Reply>(
  api: AdminApi,
  { idempotencyKey: key = crypto.randomUUID() }: Resumable,
  operation: (key: string) => Promise<Reply>,
): Promise<Reply> {
  const advice = `Some or all of it may be done. To finish it with no second effect, repeat the command within an hour with --idempotency-key ${key}`;
  const interrupt = (): void => {
    progressBar.erase();
    warn([`Interrupted. ${advice}`]);
    process.exit(EXIT.interrupted);
  };
  process.on('SIGINT', interrupt);
  try {
    return await operation(key);
  } catch (error) {
    if (error instanceof Failure && error.kind === 'unreachable' && api.reached) error.advice.push(advice);
    throw error;
  } finally {
    process.off('SIGINT', interrupt);
    progressBar.erase();
  }
}

/** The API empties a line in one request, so the bar follows the queue's counts beside it. */
export async function withProgress<Reply>(
  read: () => Promise<Queue>,
  remainingIn: (queue: Queue) => number,
  request: () => Promise<Reply>,
): Promise<Reply> {
  if (!progressBar.shown) return request();
  // Whatever keeps the counts from being read, the request itself reports or outlasts.
  const sample = (): Promise<Queue | undefined> => read().catch(() => undefined);
  const start = await sample();
  const finished = new AbortController();
  const follow = async (first: Queue): Promise<void> => {
    const total = remainingIn(first);
    while (await sleep(POLL_MS, true, { signal: finished.signal }).catch(() => false)) {
      const now = await sample();
      if (!now || finished.signal.aborted) continue;
      const done = total + now.joined - first.joined - remainingIn(now);
      progressBar.draw(Math.max(0, Math.min(done, total)), total);
    }
  };
  if (start) void follow(start);
  return request().finally(() => finished.abort());
}
