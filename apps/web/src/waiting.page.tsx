import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { FairlineClient, View } from '#client';
import { screenFor } from './screen.ts';

export function WaitingPage({ client }: { client: FairlineClient }): JSX.Element | null {
  const [view, setView] = useState<View>();
  const [busy, setBusy] = useState(false);

  async function call(method: 'join' | 'leave'): Promise<void> {
    setBusy(true);
    await client[method]().catch(() => undefined); // The view carries the error.
    setBusy(false);
  }

  // Layout effects run at once. Plain ones wait for a timer, which a background tab delays by up to a minute.
  useLayoutEffect(() => {
    void call('join');
    return client.watch(setView);
  }, [client]);

  return view ? <Card view={view} busy={busy} call={call} /> : null;
}

interface CardProps {
  view: View;
  busy: boolean;
  call: (method: 'join' | 'leave') => Promise<void>;
}

function Card({ view, busy, call }: CardProps): JSX.Element {
  const { heading, note, action, rank, stale } = screenFor(view);
  const title = view.queue?.title ?? 'Waiting room';

  useLayoutEffect(() => {
    document.title = `${rank ? `#${rank}` : heading} · ${title}`;
  }, [rank, heading, title]);

  function act(): void {
    if (action && (!action.confirm || confirm(action.confirm))) void call(action.call);
  }

  return (
    <main data-connection={view.connection}>
      <h1>{title}</h1>
      {view.queue?.message && <p class="message">{view.queue.message}</p>}
      <h2 aria-live="polite">{heading}</h2>
      {rank && <p class="rank">{rank}</p>}
      {note && <p class="note">{note}</p>}
      <p role="status">{stale && (rank ? 'Reconnecting. Your place is kept.' : 'Reconnecting…')}</p>
      {action && (
        <button type="button" disabled={busy} onClick={act}>
          {action.label}
        </button>
      )}
    </main>
  );
}
