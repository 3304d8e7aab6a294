import { Injectable } from '@nestjs/common';
import type { QueueSummary } from '#protocol';
import { QueueStore } from '#queue';
import { RecentCopies } from '../flow/recent-copies.ts';
import { presentSummary } from '../tickets/queue.presenter.ts';

@Injectable()
export class SummaryService extends RecentCopies<QueueSummary> {
  constructor(store: QueueStore) {
    super(async (queue) => {
      const status = await store.queues.status(queue);
      return presentSummary(status, status.counts.waiting);
    });
  }
}
