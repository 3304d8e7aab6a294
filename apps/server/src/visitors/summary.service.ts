import { Injectable } from '@nestjs/common';
import type { QueueSummary } from '#protocol';
import { QueueStore } from '#queue';
import { presentSummary } from '../tickets/queue.presenter.ts';

const FRESH_MS = 800;

/** Copies of queues' public summaries. However many people read one, Redis is asked once in each period. */
@Injectable()
export class SummaryService {
  private readonly copies = new Map<string, Promise<QueueSummary>>();

  constructor(private readonly store: QueueStore) {}

  get(queue: string): Promise<QueueSummary> {
    let copy = this.copies.get(queue);
    if (!copy) {
      copy = this.store.queues.status(queue).then((status) => presentSummary(status, status.counts.waiting));
      this.copies.set(queue, copy);
      setTimeout(() => this.forget(queue), FRESH_MS).unref();
      copy.catch(() => this.forget(queue));
    }
    return copy;
  }

  forget(queue: string): void {
    this.copies.delete(queue);
  }
}
