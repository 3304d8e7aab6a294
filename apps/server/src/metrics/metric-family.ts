import type { Metric, Registry } from 'prom-client';

export type Labels = Record<string, string | number>;

export interface Sample {
  labels: Labels;
  value: number;
  /** The family's name unless it is given. */
  metricName?: string;
}

export interface MetricFamily {
  name: string;
  type: 'counter' | 'gauge' | 'histogram';
  help: string;
}

/** Adds values that are counted elsewhere, and read at each scrape. prom-client's own histogram cannot be set. */
export function expose(registry: Registry, family: MetricFamily, read: () => Sample[]): void {
  const get = (): object => ({ ...family, aggregator: 'sum', values: read() });
  registry.registerMetric({ name: family.name, get } as unknown as Metric);
}
