import type { Labels, Sample } from './metric-family.ts';

/** A histogram of plain numbers, for paths on which prom-client's look-up of labels would cost too much. */
export class PlainHistogram {
  sum = 0;
  /** The last one counts what is above every limit. */
  private readonly counts: Float64Array;

  constructor(private readonly limits: readonly number[]) {
    this.counts = new Float64Array(limits.length + 1);
  }

  observe(value: number, times = 1): void {
    const { limits, counts } = this;
    let bucket = 0;
    while (bucket < limits.length && value > (limits[bucket] as number)) bucket++;
    counts[bucket] = (counts[bucket] as number) + times;
    this.sum += value * times;
  }

  /** Observes the seconds since a reading of `performance.now()`. */
  observeSince(startedMs: number): void {
    this.observe((performance.now() - startedMs) / 1000);
  }

  samples(name: string, labels: Labels = {}): Sample[] {
    let total = 0;
    const buckets = [...this.counts].map((count, bucket) => ({
      metricName: `${name}_bucket`,
      labels: { ...labels, le: this.limits[bucket] ?? '+Inf' },
      value: (total += count),
    }));
    return [
      ...buckets,
      { metricName: `${name}_sum`, labels, value: this.sum },
      { metricName: `${name}_count`, labels, value: total },
    ];
  }
}
