import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { LogEntry, LogPage } from '#protocol';
import { usePoll } from '../api/poll.hook.ts';
import { useSession } from '../api/session.context.ts';
import { Trouble } from '../controls/outcome.view.tsx';
import { Pager } from '../controls/pager.view.tsx';
import { Table } from '../controls/table.view.tsx';
import { timeText } from '../figures.ts';

function detailsText({ details }: LogEntry): string {
  return Object.entries(details)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .join(', ');
}

export function LogView(): JSX.Element {
  const { api } = useSession();
  const [trail, setTrail] = useState<string[]>([]);
  const cursor = trail.at(-1);
  const poll = usePoll(
    () => api.get<LogPage>('log', { limit: '50', ...(cursor && { cursor }) }),
    5_000,
    cursor,
  );
  return (
    <>
      <h1>Admin log</h1>
      <Trouble of={poll} />
      <section class="card stack">
        <Table
          label="Changes, newest first"
          rows={poll.data?.entries}
          empty="Nothing has been changed yet."
          columns={{
            Time: ({ at }) => timeText(at),
            By: ({ key }) => (key ? <span class="text">Key “{key.name}”</span> : 'Admin'),
            Address: ({ address }) => address,
            Action: ({ action }) => <strong>{action}</strong>,
            Queue: ({ queue }) => queue,
            Details: (entry) => <span class="text muted">{detailsText(entry)}</span>,
          }}
        />
        <Pager trail={trail} next={poll.data?.nextCursor} onTurn={setTrail} />
      </section>
    </>
  );
}
