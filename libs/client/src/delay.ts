const MAX_BACKOFF_MS = 30_000;

/** From 0.5–2 s after the first failure up to 7.5–30 s, at random so that a crowd does not return as one. */
export function backoffMs(failures: number): number {
  return Math.min(1000 * 2 ** failures, MAX_BACKOFF_MS) * (0.25 + 0.75 * Math.random());
}

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, Math.max(0, ms));
    signal?.addEventListener('abort', wake);
    if (signal?.aborted) wake();
  });
}
