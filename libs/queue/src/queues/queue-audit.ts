import { setTimeout as sleep } from 'node:timers/promises';
import type { AuditReport } from '#protocol';
import type { StoreLog } from '../connection/redis-connection.ts';
import type { ScriptRunner } from '../scripts/script-runner.ts';
import type { AuditPlace } from '../scripts/script-types.ts';

/** Checks a queue's indexes against its records, and repairs the indexes. Each ticket is checked atomically. */
export class QueueAudit {
  private readonly runner: ScriptRunner;
  private readonly log: StoreLog;

  constructor(runner: ScriptRunner, log: StoreLog) {
    this.runner = runner;
    this.log = log;
  }

  /** `pauseMs` between steps leaves Redis to other work. */
  async run(queue: string, pauseMs = 0): Promise<AuditReport> {
    let [checked, repaired] = [0, 0];
    for (let place: AuditPlace | undefined = { part: 0, cursor: '0' }; place;) {
      const from: AuditPlace = place;
      const step = await this.runner.run('audit', queue, () => from);
      checked += step.checked;
      repaired += step.repairs?.length ?? 0;
      if (step.repairs) this.log.warn({ queue, repairs: step.repairs }, 'The audit repaired index entries');
      place = step.next;
      if (pauseMs > 0) await sleep(pauseMs);
    }
    const { joined, counts } = await this.runner.run('count', queue, () => ({}));
    const unaccounted = Object.values(counts).reduce((rest, count) => rest - count, joined);
    if (unaccounted !== 0) this.log.warn({ queue, joined, counts }, 'The counts do not sum to joined');
    return { checked, repaired, unaccounted };
  }
}
