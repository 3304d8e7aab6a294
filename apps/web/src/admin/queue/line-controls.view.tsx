import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Queue, QueueSettings, QueueStatus, Ticket } from '#protocol';
import { useAction } from '../api/action.hook.ts';
import { useSession } from '../api/session.context.ts';
import { Choice } from '../controls/choice.view.tsx';
import { Confirm } from '../controls/confirm.view.tsx';
import { Form, Input } from '../controls/form.view.tsx';
import { Outcome } from '../controls/outcome.view.tsx';
import { countText, readCount } from '../figures.ts';

const STATUSES: Record<QueueStatus, string> = {
  open: 'Open',
  paused: 'Pause',
  closed: 'Close',
  bypass: 'Bypass',
};

export interface QueueProps {
  queue: Queue;
  refresh: () => Promise<void>;
}

/** The admin's levers on the whole line. */
export function LineControls({ queue: { name, settings, counts }, refresh }: QueueProps): JSX.Element {
  const { api } = useSession();
  const action = useAction(refresh);
  const [asking, setAsking] = useState<'closed' | 'bypass' | 'drain' | 'clear'>();
  const path = `queues/${name}`;
  const onClose = (): void => setAsking(undefined);
  const report = (text?: string): void => action.run(() => Promise.resolve(text));
  const change = (changes: Partial<QueueSettings>): Promise<undefined> =>
    api.send('PATCH', path, changes).then(() => undefined);
  const choose = (status: QueueStatus): void =>
    status === 'closed' || status === 'bypass' ? setAsking(status) : action.run(() => change({ status }));
  const drain = async (count: string): Promise<string> => {
    const { admitted } = await api.operate<{ admitted: Ticket[] }>(`${path}/drain`, {
      count: readCount(count),
    });
    return admitted.length > 0 ? `Admitted ${countText(admitted.length)}.` : 'There was nobody to admit.';
  };
  const drainAll = async (): Promise<void> => {
    const { admittedCount } = await api.operate<{ admittedCount: number }>(`${path}/drain`, { all: true });
    report(`Admitted ${countText(admittedCount)}.`);
  };
  const clear = async (reason: string): Promise<void> => {
    const { removedCount } = await api.operate<{ removedCount: number }>(`${path}/clear`, {
      reason: reason || null,
    });
    report(`Removed ${countText(removedCount)}.`);
  };

  return (
    <section class="card stack">
      <h2>Controls</h2>
      <Choice label="Status" options={STATUSES} value={settings.status} onChoose={choose} />
      <Form class="row" onSubmit={(field) => action.run(() => drain(field('count')))}>
        <Input
          label="From the front, up to 1,000"
          name="count"
          inputMode="numeric"
          defaultValue="10"
          required
        />
        <button class="primary" aria-disabled={action.busy}>
          Admit
        </button>
      </Form>
      <div class="row even">
        <button onClick={() => setAsking('drain')}>Admit everyone…</button>
        <button class="danger" onClick={() => setAsking('clear')}>
          Clear the line…
        </button>
      </div>
      {settings.message && (
        <div class="row message">
          <p class="text muted">Visitors read: “{settings.message}”</p>
          <button onClick={() => action.run(() => change({ message: null }))}>Take down</button>
        </div>
      )}
      <Outcome of={action} />

      {asking === 'closed' && (
        <Confirm
          question="Close the queue?"
          verb="Close the queue"
          work={(field) =>
            change({ status: 'closed', message: field('message').trim() || undefined }).then(report)
          }
          onClose={onClose}
        >
          <p>Nobody new can join, and automatic admission stops. Those who are waiting keep their places.</p>
          <Input label="Message to visitors" name="message" placeholder="Such as “Sold out”" />
        </Confirm>
      )}
      {asking === 'bypass' && (
        <Confirm
          question="Let everyone through?"
          verb="Bypass the queue"
          work={() => change({ status: 'bypass' }).then(report)}
          onClose={onClose}
        >
          <p>The gate stops protecting your site at once, with {countText(counts.waiting)} waiting now.</p>
        </Confirm>
      )}
      {asking === 'drain' && (
        <Confirm question="Admit everyone?" verb="Admit everyone" work={drainAll} onClose={onClose}>
          <p>
            Everyone waiting ({countText(counts.waiting)} now) goes in, whatever the rate and capacity. This
            cannot be undone.
          </p>
        </Confirm>
      )}
      {asking === 'clear' && (
        <Confirm
          question="Clear the line?"
          verb="Remove everyone"
          work={(field) => clear(field('reason').trim())}
          onClose={onClose}
        >
          <p>
            Everyone waiting or away ({countText(counts.waiting + counts.away)} now) loses their place. Those
            inside stay. This cannot be undone.
          </p>
          <Input label="Reason, shown to them" name="reason" placeholder="Such as “Sold out”" />
        </Confirm>
      )}
    </section>
  );
}
