import { useRef, useState } from 'preact/hooks';

export interface Action {
  busy: boolean;
  outcome?: { failed: boolean; text: string };
  /** Runs `work`, whose result is what to tell the operator. A second tap meanwhile is ignored. */
  run: (work: () => Promise<string | void>) => void;
}

/** `after` reads again whatever the work may have changed. */
export function useAction(after?: () => Promise<unknown>): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false });
  const running = useRef(false);
  const run = async (work: () => Promise<string | void>): Promise<void> => {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    let outcome: Action['outcome'];
    try {
      outcome = { failed: false, text: (await work()) ?? '' };
      await after?.();
    } catch (error) {
      outcome = { failed: true, text: (error as Error).message };
    }
    running.current = false;
    setState({ busy: false, outcome });
  };
  return { ...state, run: (work) => void run(work) };
}
