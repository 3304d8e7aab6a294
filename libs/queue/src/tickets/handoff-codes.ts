import { hash } from 'node:crypto';
import { randomText } from '../queues/queue-config.ts';
import type { ScriptRunner } from '../scripts/script-runner.ts';

/** Single-use codes that last 30 seconds. Redis holds only their hashes. */
export class HandoffCodes {
  private readonly runner: ScriptRunner;

  constructor(runner: ScriptRunner) {
    this.runner = runner;
  }

  async issue(queue: string, value: string): Promise<string> {
    const code = randomText(18);
    await this.runner.run('handoff', queue, () => ({ id: hash('sha256', code), value }));
    return code;
  }

  /** Undefined for a code that is unknown, used or too old. */
  async redeem(queue: string, code: string): Promise<string | undefined> {
    return (await this.runner.run('handoff', queue, () => ({ id: hash('sha256', code) }))).value;
  }
}
