import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import { timeText } from '../figures.ts';

const HEIGHT = 160;
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

export interface Scale {
  text: (value: number) => string;
  tickText: (value: number) => string;
  steps: number[];
}

interface Props {
  title: string;
  scale: Scale;
  times: string[];
  /** By label. Null is a step with nothing to measure. */
  lines: Record<string, (number | null)[]>;
}

/** A canvas cannot use CSS variables, so they are read at each drawing. */
function color(name: string, alpha = ''): () => string {
  return () => getComputedStyle(document.body).getPropertyValue(`--${name}`) + alpha;
}

function optionsFor({ scale, lines }: Props, width: number): uPlot.Options {
  const axis = { stroke: color('muted'), font: '12px system-ui, sans-serif', ticks: { show: false } };
  return {
    width,
    height: HEIGHT,
    legend: { markers: { width: 0, fill: (_plot, i) => `var(--line-${i})` } },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: { y: { range: (_plot, _least, most) => [0, Math.max(most * 1.1, 4)] } },
    axes: [
      {
        ...axis,
        size: 26,
        space: 70,
        grid: { show: false },
        values: (_plot, ticks) => ticks.map((at) => CLOCK.format(at * 1000)),
      },
      {
        ...axis,
        size: 52,
        incrs: scale.steps,
        grid: { stroke: color('line'), width: 1 },
        values: (_plot, ticks) => ticks.map(scale.tickText),
      },
    ],
    series: [
      {
        label: 'At',
        value: (_plot, at: number | null) => (at === null ? '' : timeText(new Date(at * 1000))),
      },
      ...Object.keys(lines).map((label, i): uPlot.Series => ({
        label,
        width: 1.75,
        stroke: color(`line-${i + 1}`),
        fill: i === 0 ? color('line-1', '1f') : undefined,
        // A lone value between gaps has no line to show it.
        points: {
          show: false,
          size: 4,
          fill: color(`line-${i + 1}`),
          filter: ({ data }) => {
            const values = data[i + 1] as (number | null)[];
            return values.flatMap((value, at) =>
              value !== null && (values[at - 1] ?? values[at + 1] ?? null) === null ? [at] : [],
            );
          },
        },
        value: (_plot, value: number | null) => (value === null ? '' : scale.text(value)),
      })),
    ],
  };
}

export function Chart(props: Props): JSX.Element {
  const { title, times, lines } = props;
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  useEffect(() => {
    const element = holder.current as HTMLDivElement;
    const chart = (plot.current = new uPlot(optionsFor(props, element.clientWidth), undefined, element));
    const sizes = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height: HEIGHT }));
    sizes.observe(element);
    const scheme = matchMedia('(prefers-color-scheme: dark)');
    scheme.onchange = () => chart.redraw();
    return () => {
      scheme.onchange = null;
      sizes.disconnect();
      chart.destroy();
    };
  }, []);
  useEffect(
    () => plot.current?.setData([times.map((at) => Date.parse(at) / 1000), ...Object.values(lines)]),
    [times.at(-1), times[0]],
  );
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <div ref={holder} class="chart" />
    </figure>
  );
}
