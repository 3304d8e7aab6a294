import type { Logger } from 'pino';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** Below the 10 s after which Docker kills a container. */
const STEP_DEADLINE_MS = 8_000;

/** Ends the process in order: whatever was started is stopped, last first, each within a deadline. */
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
    for (let step = this.#steps.pop(); step; step = this.#steps.pop()) {
      try {
        await Promise.race([step(), deadline()]);
      } catch (error) {
        this.logger.error({ err: error }, 'Could not stop cleanly');
        clean = false;
      }
    }
    process.exit(clean ? exitCode : 1);
  }
}

function deadline(): Promise<never> {
  return new Promise((_, reject) => {
    setTimeout(reject, STEP_DEADLINE_MS, new Error(`Still not stopped after ${STEP_DEADLINE_MS} ms`));
  });
}
