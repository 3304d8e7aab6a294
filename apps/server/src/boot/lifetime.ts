import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** For all steps together. */
const DEADLINE_MS = 8_000;
/** For the steps after one that missed the deadline. Below the 10 s after which Docker kills a container. */
const LAST_DEADLINE_MS = 9_000;

/** Ends the process in order: whatever was started is stopped, last first, within a deadline. */
export class Lifetime {
  readonly #steps: (() => void | Promise<void>)[] = [];
  #ending = false;

  constructor(private readonly logger: Logger) {
    // A repeated signal is ignored: under npm, one Ctrl-C arrives from both the terminal and the parent.
    for (const signal of STOP_SIGNALS) {
      process.on(signal, () => {
        if (!this.#ending) logger.info({ signal }, 'Stopping');
        void this.end(0);
      });
    }
    process.on('uncaughtException', (error) => {
      logger.fatal({ err: error }, 'Stopping after an unexpected error');
      void this.end(1);
    });
  }

  get ending(): boolean {
    return this.#ending;
  }

  defer(step: () => void | Promise<void>): void {
    this.#steps.push(step);
  }

  async end(exitCode: number): Promise<void> {
    if (this.#ending) return;
    this.#ending = true;
    let clean = true;
    const last = expiry(LAST_DEADLINE_MS);
    let deadline = expiry(DEADLINE_MS).finally(() => void (deadline = last));
    for (let step = this.#steps.pop(); step; step = this.#steps.pop()) {
      try {
        const outcome = await Promise.race([step(), deadline]);
        if (outcome instanceof Error) throw outcome;
      } catch (error) {
        this.logger.error({ err: error }, 'Could not stop cleanly');
        clean = false;
      }
    }
    process.exit(clean ? exitCode : 1);
  }
}

function expiry(afterMs: number): Promise<Error> {
  return sleep(afterMs, new Error(`Still not stopped after ${afterMs} ms`));
}
