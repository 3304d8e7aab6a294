import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Flow, History, HistoryRange } from '#protocol';
import { usePoll } from '../api/poll.hook.ts';
import { useSession } from '../api/session.context.ts';
import { Choice } from '../controls/choice.view.tsx';
import { countText, durationText } from '../figures.ts';
import { Chart, type Scale } from './chart.view.tsx';

const RANGES: Record<HistoryRange, string> = { hour: 'Last hour', day: 'Last day' };
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const PEOPLE: Scale = {
  text: (count) => countText(Math.round(count)),
  tickText: (count) => COMPACT.format(count),
  steps: Array.from({ length: 10 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat(),
};
const TIME: Scale = {
  text: durationText,
  tickText: (seconds) => (seconds > 3600 && seconds % 3600 ? `${seconds / 60} min` : durationText(seconds)),
  steps: [
    1,
    5,
    15,
    ...[1, 2, 5, 10, 20, 30, 60, 120, 360, 720, 1440, 10_080, 43_200, 525_600].map((minutes) => minutes * 60),
  ],
};

function summaryOf({ joined, admitted, gaveUp, waitSeconds, gaveUpAfterSeconds }: Flow): string {
  const after = (waits: Flow['waitSeconds']): string =>
    waits ? `, typically after ${durationText(waits.p50)}` : '';
  return [
    `${countText(joined)} joined`,
    `${countText(admitted)} admitted${after(waitSeconds)}`,
    `${countText(gaveUp)} gave up${after(gaveUpAfterSeconds)}`,
  ].join(' · ');
}

function Charts({ history: { points, stepSeconds } }: { history: History }): JSX.Element {
  const times = points.map(({ at }) => at);
  // The last step is unfinished, and would look like a sudden drop.
  const perMinute = (name: 'joined' | 'admitted' | 'gaveUp'): (number | null)[] =>
    points.map((point, i) => (i < points.length - 1 ? (point[name] * 60) / stepSeconds : null));
  return (
    <div class="charts">
      <Chart
        title="People"
        scale={PEOPLE}
        times={times}
        lines={{
          Waiting: points.map(({ waiting }) => waiting),
          Inside: points.map(({ inside }) => inside),
          Away: points.map(({ away }) => away),
        }}
      />
      <Chart
        title="Flow a minute"
        scale={PEOPLE}
        times={times}
        lines={{
          Joined: perMinute('joined'),
          Admitted: perMinute('admitted'),
          'Gave up': perMinute('gaveUp'),
        }}
      />
      <Chart
        title="Time waited"
        scale={TIME}
        times={times}
        lines={{
          '90%': points.map(({ waitSeconds }) => waitSeconds?.p90 ?? null),
          Median: points.map(({ waitSeconds }) => waitSeconds?.p50 ?? null),
          'Gave up': points.map(({ gaveUpAfterSeconds }) => gaveUpAfterSeconds?.p50 ?? null),
        }}
      />
    </div>
  );
}

export function HistoryView({ name }: { name: string }): JSX.Element {
  const { api } = useSession();
  const [range, setRange] = useState<HistoryRange>('hour');
  const { data, error } = usePoll(() => api.get<History>(`queues/${name}/history`, { range }), 5_000, range);
  return (
    <section class="card stack history">
      <div class="row spread">
        <div>
          <h2>History</h2>
          <p class="muted">
            {error ? `Not current. ${error.message}` : data ? summaryOf(data.total) : 'Loading…'}
          </p>
        </div>
        <Choice label="Range" options={RANGES} value={range} onChoose={setRange} />
      </div>
      {data && <Charts history={data} />}
    </section>
  );
}
