import { Registry } from 'prom-client';
import { admissionOf, type TicketState } from '#protocol';
import {
  bucketLimitMs,
  isQueueGone,
  type QueueStatus,
  type QueueStore,
  type Snapshot,
  type WaitHistogram,
} from '#queue';
import { duringOutage } from '../flow/during-outage.ts';
import { opensInMs } from '../tickets/queue.presenter.ts';
import { expose, type MetricFamily, type Sample } from './metric-family.ts';
import { PlainHistogram } from './plain-histogram.ts';

interface Reading extends QueueStatus {
  totals: Snapshot;
}

interface QueueFamily extends MetricFamily {
  read: (reading: Reading, name: string) => Sample[];
}

/** Each doubling from 1.024 s to 37 hours. They are limits of the stored buckets too, so the counts are exact. */
const WAIT_LIMITS_SECONDS = Array.from({ length: 18 }, (_, i) => bucketLimitMs(40 + 4 * i) / 1000);

function unlessNull(value: number | null): Sample[] {
  return value === null ? [] : [{ labels: {}, value }];
}

function byState(...states: TicketState[]): QueueFamily['read'] {
  return ({ counts }) => states.map((state) => ({ labels: { state }, value: counts[state] }));
}

function waitSamples({ buckets, sumMs }: WaitHistogram, name: string): Sample[] {
  const histogram = new PlainHistogram(WAIT_LIMITS_SECONDS);
  for (const [bucket, count] of buckets) histogram.observe(bucketLimitMs(bucket) / 1000, count);
  histogram.sum = sumMs / 1000;
  return histogram.samples(name);
}

const FAMILIES: QueueFamily[] = [
  {
    name: 'fairline_queue_tickets',
    type: 'gauge',
    help: 'Live tickets, by state.',
    read: byState('waiting', 'admitted', 'away'),
  },
  {
    name: 'fairline_queue_joined_total',
    type: 'counter',
    help: 'Tickets issued.',
    read: ({ joined }) => unlessNull(joined),
  },
  {
    name: 'fairline_queue_admitted_total',
    type: 'counter',
    help: 'Admissions of waiting tickets.',
    read: ({ totals }) => unlessNull(totals.admitted),
  },
  {
    name: 'fairline_queue_ended_total',
    type: 'counter',
    help: 'Tickets that have ended, by state.',
    read: byState('left', 'finished', 'expired', 'removed'),
  },
  {
    name: 'fairline_queue_wait_seconds',
    type: 'histogram',
    help: 'From joining to admission.',
    read: ({ totals }, name) => waitSamples(totals.waits.called, name),
  },
  {
    name: 'fairline_queue_gave_up_after_seconds',
    type: 'histogram',
    help: 'From joining to leaving the line without an admission.',
    read: ({ totals }, name) => waitSamples(totals.waits.gaveUp, name),
  },
  {
    name: 'fairline_queue_info',
    type: 'gauge',
    help: "Always 1, with the queue's status and kind of admission.",
    read: ({ config: { settings } }) => [
      { labels: { status: settings.status, admission: admissionOf(settings) }, value: 1 },
    ],
  },
  {
    name: 'fairline_queue_capacity',
    type: 'gauge',
    help: 'The capacity setting, if any.',
    read: ({ config }) => unlessNull(config.settings.capacity),
  },
  {
    name: 'fairline_queue_max_waiting',
    type: 'gauge',
    help: 'The maxWaiting setting, if any.',
    read: ({ config }) => unlessNull(config.settings.maxWaiting),
  },
  {
    name: 'fairline_queue_opens_in_seconds',
    type: 'gauge',
    help: 'Time until the opening, while one is ahead.',
    read: (reading) => {
      const inMs = opensInMs(reading);
      return unlessNull(inMs && inMs / 1000);
    },
  },
];

async function readQueues(store: QueueStore, isShown: (queue: string) => boolean): Promise<Reading[]> {
  const withTotals = async (status: QueueStatus): Promise<Reading[]> => {
    try {
      return [{ ...status, totals: await store.history.present(status.config.name) }];
    } catch (error) {
      if (isQueueGone(error)) return [];
      throw error;
    }
  };
  const shown = (await store.queues.statuses()).filter(({ config }) => isShown(config.name));
  return (await Promise.all(shown.map(withTotals))).flat();
}

/** What Redis knows, for one scrape. It is the same from every process, so it must not be summed across them. */
export async function queueMetrics(
  store: QueueStore,
  isShown: (queue: string) => boolean,
): Promise<Registry> {
  const registry = new Registry();
  const readings = await readQueues(store, isShown).catch(duringOutage(() => undefined));
  expose(
    registry,
    { name: 'fairline_redis_up', type: 'gauge', help: 'Whether this scrape could read Redis.' },
    () => unlessNull(readings ? 1 : 0),
  );
  for (const { read, ...family } of FAMILIES) {
    expose(registry, family, () =>
      (readings ?? []).flatMap((reading) =>
        read(reading, family.name).map((sample) => ({
          ...sample,
          labels: { queue: reading.config.name, ...sample.labels },
        })),
      ),
    );
  }
  return registry;
}
