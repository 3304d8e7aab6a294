import { AggregatorRegistry, type Registry } from 'prom-client';

export type Reading = Awaited<ReturnType<Registry['getMetricsAsJSON']>>;

/** How a worker's metrics meet those of the others. */
export interface MetricsExchange {
  offer(read: () => Promise<Reading>): void;
  total(): Promise<Reading>;
}

/**
 * The latest metrics of each worker. Prometheus takes any fall of a counter for a restart from zero, so the
 * counts of a worker that is silent or dead stay in the sum.
 */
export class WorkerReadings {
  private readonly latest = new Map<number, Reading>();
  private readonly retired: Reading[] = [];

  note(worker: number, reading: Reading): void {
    this.latest.set(worker, reading);
  }

  retire(worker: number): void {
    const reading = this.latest.get(worker);
    if (reading) this.retired.push(reading.filter(({ type }) => String(type) !== 'gauge'));
    this.latest.delete(worker);
  }

  total(): Promise<Reading> {
    return AggregatorRegistry.aggregate([...this.latest.values(), ...this.retired]).getMetricsAsJSON();
  }
}
