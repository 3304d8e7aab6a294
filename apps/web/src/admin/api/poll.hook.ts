import { useEffect, useMemo, useState } from 'preact/hooks';
import type { ApiError } from './admin.api.ts';

export interface Poll<T> {
  /** The last answer, which stays through failures. */
  data?: T;
  readAt?: Date;
  error?: ApiError;
  /** Reads at once, as after a change. */
  refresh: () => Promise<void>;
}

/** Reads again `everyMs` after each answer, while the tab is visible. It starts afresh when `subject` changes. */
export function usePoll<T>(read: () => Promise<T>, everyMs: number, subject = ''): Poll<T> {
  const [, setRevision] = useState(0);
  const poller = useMemo(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let latest = 0;
    let stopped = false;
    const poll: Poll<T> = {
      async refresh() {
        clearTimeout(timer);
        if (stopped || document.hidden) return;
        const turn = ++latest;
        const outcome = await read().then(
          (data) => ({ data, readAt: new Date(), error: undefined }),
          (error: ApiError) => ({ error }),
        );
        if (turn !== latest || stopped) return;
        Object.assign(poll, outcome);
        setRevision((revision) => revision + 1);
        timer = setTimeout(() => void poll.refresh(), everyMs);
      },
    };
    return { poll, stop: () => (stopped = true) };
  }, [subject]);

  useEffect(() => {
    const refresh = (): void => void poller.poll.refresh();
    refresh();
    document.addEventListener('visibilitychange', refresh);
    return () => {
      poller.stop();
      document.removeEventListener('visibilitychange', refresh);
    };
  }, [poller]);
  return { ...poller.poll };
}
