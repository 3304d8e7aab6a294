import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { defaultSettings, type Queue, type QueueSettings, Refusal } from '#protocol';
import { mergeSettings, QueueStore } from '#queue';
import { presentQueue } from '../tickets/queue.presenter.ts';
import { SummaryService } from '../visitors/summary.service.ts';

@Injectable()
export class QueuesService {
  constructor(
    private readonly store: QueueStore,
    private readonly summaries: SummaryService,
  ) {}

  async get(name: string): Promise<Queue> {
    return presentQueue(await this.store.queues.status(name));
  }

  async list(): Promise<Queue[]> {
    return (await this.store.queues.statuses()).map(presentQueue);
  }

  /** Never changes a queue that exists, so a script that runs twice cannot reset a running sale. */
  async create(name: string, given: Partial<QueueSettings>): Promise<{ created: boolean; queue: Queue }> {
    const settings = mergeSettings(defaultSettings(name), given);
    const created = await this.store.queues.create(name, settings);
    if (created) this.summaries.forget(name);
    const queue = await this.get(name);
    const differing = (Object.keys(settings) as (keyof QueueSettings)[]).filter(
      (setting) => !isDeepStrictEqual(settings[setting], queue.settings[setting]),
    );
    if (created || differing.length === 0) return { created, queue };
    throw new Refusal(
      'conflict',
      `Queue "${name}" exists with another ${differing.join(', ')}. Use PATCH to change it.`,
    );
  }

  async update(name: string, changes: Partial<QueueSettings>): Promise<Queue> {
    await this.store.queues.update(name, changes);
    this.summaries.forget(name);
    return this.get(name);
  }

  async delete(name: string, force: boolean): Promise<void> {
    await this.store.queues.delete(name, force);
    this.summaries.forget(name);
  }
}
