import type { JSX } from 'preact';
import type { QueueActivity, QueueSettings, QueueStatus } from '#protocol';
import { countText, durationText, OWN_ZONE, timeText } from '../figures.ts';

const STATUS_NOTICES: Record<QueueStatus, string | null> = {
  open: null,
  paused: 'Paused. People can still join, but nobody is admitted unless you call them.',
  closed: 'Closed. Nobody new can join, and nobody is admitted unless you call them.',
  bypass: 'Bypassed. The gate lets everyone through to your site without waiting.',
};
const MANUAL =
  'Admission is manual: nobody will be admitted until someone calls them, or a rate or capacity is set.';

export function paceText({ ratePerMinute, capacity }: QueueSettings): string {
  const limits = [
    ratePerMinute && `${countText(ratePerMinute)} a minute`,
    capacity && `up to ${countText(capacity)} inside`,
  ];
  return limits.filter(Boolean).join(', ') || 'Manual';
}

export function StatusBadge({ status }: { status: QueueStatus }): JSX.Element {
  return <span class={`badge ${status}`}>{status}</span>;
}

function noticesOf({
  settings,
  admission,
  counts,
  opensInSeconds,
}: QueueActivity): (string | null | false)[] {
  const { status, opensAt, maxWaiting } = settings;
  return [
    STATUS_NOTICES[status] ?? (admission === 'manual' && MANUAL),
    opensAt !== null &&
      opensInSeconds !== null &&
      `Opens in ${durationText(opensInSeconds)}, at ${timeText(opensAt)} (${OWN_ZONE}). ` +
        'Those who join before then enter a lottery.',
    maxWaiting !== null &&
      counts.waiting + counts.away >= maxWaiting &&
      `Full. Newcomers are refused at the limit of ${countText(maxWaiting)} waiting.`,
  ];
}

/** Whatever holds the line up, in words, and the live figures. */
export function Standing({ queue, stale }: { queue: QueueActivity; stale: boolean }): JSX.Element {
  const { counts, settings, newestWaitSeconds } = queue;
  const figures: [id: string, label: string, value: string, note?: string | null][] = [
    ['waiting', 'Waiting', countText(counts.waiting)],
    [
      'inside',
      'Inside',
      countText(counts.admitted),
      settings.capacity ? `of ${countText(settings.capacity)}` : null,
    ],
    ['away', 'Away', countText(counts.away)],
    ['joins', 'Joining', countText(queue.joinsPerMinute), '/ min'],
    ['admissions', 'Admitted', countText(queue.admissionsPerMinute), '/ min'],
    [
      'wait',
      'Newest visitor’s wait',
      newestWaitSeconds === null ? 'Unknown' : durationText(newestWaitSeconds),
    ],
  ];
  return (
    <>
      {noticesOf(queue).map((text) => text && <p class="notice">{text}</p>)}
      <dl class={stale ? 'figures stale' : 'figures'}>
        {figures.map(([id, label, value, note]) => (
          <div class="card">
            <dt>{label}</dt>
            <dd>
              <span data-figure={id}>{value}</span> {note && <small>{note}</small>}
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
