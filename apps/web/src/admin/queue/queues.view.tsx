import type { JSX } from 'preact';
import { type Queue, QUEUE_NAME } from '#protocol';
import { useAction } from '../api/action.hook.ts';
import { usePoll } from '../api/poll.hook.ts';
import { useSession } from '../api/session.context.ts';
import { Form, Input } from '../controls/form.view.tsx';
import { Outcome, Trouble } from '../controls/outcome.view.tsx';
import { Table } from '../controls/table.view.tsx';
import { countText, OWN_ZONE } from '../figures.ts';
import { queueLink } from '../route.hook.ts';
import { paceText, StatusBadge } from './standing.view.tsx';

function readName(text: string): string {
  const name = text.trim().toLowerCase();
  if (QUEUE_NAME.test(name)) return name;
  throw new Error('A name is up to 64 letters, digits, "-" and "_", such as spring-sale, with no spaces.');
}

function QueueList(): JSX.Element {
  const { api } = useSession();
  const poll = usePoll(() => api.get<{ queues: Queue[] }>('queues'), 5_000);
  return (
    <>
      <Trouble of={poll} />
      <section class="card">
        <Table
          label="Queues"
          rows={poll.data?.queues}
          keyOf={({ name }) => name}
          empty="There are no queues yet."
          columns={{
            Queue: ({ name, settings }) => (
              <a class="entry text" href={queueLink(name)}>
                <strong>{settings.title}</strong> <span class="muted">{name}</span>
              </a>
            ),
            Status: ({ settings }) => <StatusBadge status={settings.status} />,
            Admission: ({ settings }) => <span class="text">{paceText(settings)}</span>,
            Waiting: ({ counts }) => countText(counts.waiting),
            Inside: ({ counts }) => countText(counts.admitted),
          }}
        />
      </section>
    </>
  );
}

/** A key without `read` cannot list queues, but it may name its own. */
function QueueChooser({ names }: { names: string[] | null }): JSX.Element {
  const action = useAction();
  const open = (text: string): Promise<void> => Promise.resolve(location.assign(queueLink(readName(text))));
  return (
    <Form class="card stack" onSubmit={(field) => action.run(() => open(field('name')))}>
      {names?.map((name) => (
        <a class="entry" href={queueLink(name)}>
          <strong>{name}</strong>
        </a>
      )) ?? (
        <div class="row">
          <Input label="Queue name" name="name" required />
          <button class="primary">Open</button>
        </div>
      )}
      <Outcome of={action} />
    </Form>
  );
}

function NewQueue(): JSX.Element {
  const { api } = useSession();
  const action = useAction();
  const create = async (field: (name: string) => string): Promise<void> => {
    const name = readName(field('name'));
    await api.send('PUT', `queues/${name}`, { title: field('title').trim() || name, timeZone: OWN_ZONE });
    location.assign(queueLink(name));
  };
  return (
    <Form class="card stack" onSubmit={(field) => action.run(() => create(field))}>
      <h2>New queue</h2>
      <div class="row">
        <Input label="Name, as in its address" name="name" placeholder="Such as spring-sale" required />
        <Input label="Title, shown to visitors" name="title" placeholder="Optional" />
        <button class="primary">Create queue</button>
      </div>
      <p class="muted">Its daily numbers will restart at midnight in your time zone, {OWN_ZONE}.</p>
      <Outcome of={action} />
    </Form>
  );
}

export function QueuesView(): JSX.Element {
  const { caller, may } = useSession();
  return (
    <>
      <h1>Queues</h1>
      {caller.admin || may('read') ? <QueueList /> : <QueueChooser names={caller.key.queues} />}
      {caller.admin && <NewQueue />}
    </>
  );
}
