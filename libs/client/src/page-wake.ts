/** Calls `wake` when a page comes into view or back online, after which what it shows may be stale. */
export function onPageWake(wake: () => void, signal: AbortSignal): void {
  if (typeof document === 'undefined') return;
  const ifVisible = (): void => {
    if (!document.hidden) wake();
  };
  document.addEventListener('visibilitychange', ifVisible, { signal });
  addEventListener('online', ifVisible, { signal });
}
