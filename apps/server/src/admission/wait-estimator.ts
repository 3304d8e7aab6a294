import type { FlowSample, QueueSettings } from '#protocol';

/** Estimates a wait from the configured rate. */
export class WaitEstimator {
  private beforeOpening = false;

  observe(sample: FlowSample, _settings: QueueSettings): void {
    this.beforeOpening = sample.beforeOpening;
  }

  etaSeconds({ status, ratePerMinute }: QueueSettings, _lane: string, rank: number): number | null {
    return status !== 'open' || this.beforeOpening || !ratePerMinute
      ? null
      : Math.ceil((rank * 60) / ratePerMinute);
  }
}
