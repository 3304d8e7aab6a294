import { concatMap, Subject, type Subscription, timer } from 'rxjs';
import { batchByQueue } from '../flow/group-commit.ts';
import type { ScriptRunner } from '../scripts/script-runner.ts';

const GATHER_MS = 100;
const MAX_BATCH = 400;
const MAX_PENDING = 200_000;

interface Mark {
  queue: string;
  key: string;
}

/** Marks waiting tickets as seen, in the background and a batch at a time. */
export class Presence {
  private readonly marks$ = new Subject<Mark>();
  private readonly running: Subscription;
  private pending = 0;

  constructor(runner: ScriptRunner) {
    const write = async (marks: Mark[]): Promise<void> => {
      const keys = marks.map(({ key }) => key);
      // A lost mark is made again by the next poll or round, and an outage is nobody's absence.
      await runner.run('see', (marks[0] as Mark).queue, () => ({ keys })).catch(() => undefined);
      this.pending -= marks.length;
    };
    this.running = this.marks$.pipe(batchByQueue(timer(GATHER_MS), MAX_BATCH), concatMap(write)).subscribe();
  }

  note(queue: string, key: string): void {
    if (this.pending >= MAX_PENDING) return;
    this.pending++;
    this.marks$.next({ queue, key });
  }

  close(): void {
    this.running.unsubscribe();
  }
}
