import type { QueueSettings } from '#protocol';

export interface Scenario {
  name: string;
  settings: Partial<QueueSettings>;
  /** In the last lane when the simulation, and the estimator, begin. */
  crowd: number;
  /** Poisson arrivals, by lane. */
  arrivalsPerSecond: Record<string, number>;
  /** Everyone's patience is log-normal with this median. `silentShare` of them go without leaving the line. */
  patience?: { medianSeconds: number; silentShare: number };
  /** Visits are log-normal with this median, and cut off at `visitSeconds`. */
  medianVisitSeconds?: number;
  change?: { atSeconds: number; settings: Partial<QueueSettings> };
  /** A desk calls one at a time, at log-normal intervals with this mean. */
  meanDeskSeconds?: number;
}

const RATE = { settings: { ratePerMinute: 120 }, crowd: 1200 };

export const ABANDONMENT: Scenario[] = [
  {
    ...RATE,
    name: '30% abandon, by leaving',
    crowd: 1500,
    arrivalsPerSecond: { general: 2.86 },
    patience: { medianSeconds: 1000, silentShare: 0 },
  },
  {
    ...RATE,
    name: '30% abandon, half of them silently',
    crowd: 1500,
    arrivalsPerSecond: { general: 2.86 },
    patience: { medianSeconds: 1000, silentShare: 0.5 },
  },
];

export const AUTOMATIC: Scenario[] = [
  { ...RATE, name: 'Steady flow', arrivalsPerSecond: { general: 2 } },
  ...ABANDONMENT,
  {
    name: 'Capacity 200, uneven visits',
    settings: { capacity: 200 },
    crowd: 1000,
    arrivalsPerSecond: { general: 1.2 },
    medianVisitSeconds: 120,
  },
  {
    ...RATE,
    name: 'Rate doubles halfway',
    arrivalsPerSecond: { general: 2.8 },
    change: { atSeconds: 1800, settings: { ratePerMinute: 240 } },
  },
  {
    ...RATE,
    name: 'Rate halves halfway',
    arrivalsPerSecond: { general: 1.6 },
    change: { atSeconds: 1800, settings: { ratePerMinute: 60 } },
  },
  {
    name: 'A higher lane takes 40%',
    settings: { ratePerMinute: 120, lanes: ['members', 'general'] },
    crowd: 700,
    arrivalsPerSecond: { members: 0.8, general: 1.2 },
  },
];

export const DESK: Scenario = {
  name: 'One desk, by hand',
  settings: {},
  crowd: 30,
  arrivalsPerSecond: { general: 0.04 },
  meanDeskSeconds: 22.7,
};
