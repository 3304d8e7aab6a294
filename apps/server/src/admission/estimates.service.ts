import { Injectable } from '@nestjs/common';
import type { FlowSample } from '#protocol';
import type { QueueConfig } from '#queue';
import { WaitEstimator } from './wait-estimator.ts';

/** This process's wait estimates. The upkeep feeds them; after a restart they begin again from the settings. */
@Injectable()
export class EstimatesService {
  private readonly byQueue = new Map<string, { incarnation: string; estimator: WaitEstimator }>();

  observe(config: QueueConfig, sample: FlowSample): void {
    this.estimatorOf(config).observe(sample, config.settings);
  }

  etaSeconds(config: QueueConfig, lane: string, rank: number): number | null {
    return this.estimatorOf(config).etaSeconds(config.settings, lane, rank);
  }

  forget(queue: string): void {
    this.byQueue.delete(queue);
  }

  private estimatorOf({ name, incarnation }: QueueConfig): WaitEstimator {
    let known = this.byQueue.get(name);
    if (known?.incarnation !== incarnation)
      this.byQueue.set(name, (known = { incarnation, estimator: new WaitEstimator() }));
    return known.estimator;
  }
}
