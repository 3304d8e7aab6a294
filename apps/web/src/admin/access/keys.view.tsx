import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type ApiKey, type NewApiKey, type Scope, SCOPES } from '#protocol';
import { useAction } from '../api/action.hook.ts';
import { usePoll } from '../api/poll.hook.ts';
import { useSession } from '../api/session.context.ts';
import { Confirm } from '../controls/confirm.view.tsx';
import { Copyable } from '../controls/copyable.view.tsx';
import { Form, Input } from '../controls/form.view.tsx';
import { Outcome, Trouble } from '../controls/outcome.view.tsx';
import { Table } from '../controls/table.view.tsx';
import { readList, timeText } from '../figures.ts';

const ALLOWS: Record<Scope, string> = {
  read: 'see queues, tickets, history and metrics',
  join: 'add visitors and make invites',
  serve: 'call, requeue, finish and remove tickets',
};

export function KeysView(): JSX.Element {
  const { api } = useSession();
  const poll = usePoll(() => api.get<{ keys: ApiKey[] }>('keys'), 10_000);
  const action = useAction(poll.refresh);
  const [made, setMade] = useState<NewApiKey>();
  const [doomed, setDoomed] = useState<ApiKey>();

  const make = async (field: (name: string) => string, form: HTMLFormElement): Promise<void> => {
    const queues = readList(field('queues').toLowerCase());
    const scopes = SCOPES.filter(field);
    if (scopes.length === 0) throw new Error('Choose at least one scope.');
    const key = { name: field('name').trim(), queues: queues.length > 0 ? queues : null, scopes };
    setMade(await api.send<NewApiKey>('POST', 'keys', key));
    form.reset();
  };

  return (
    <>
      <h1>Keys</h1>
      <Trouble of={poll} />
      <section class="card">
        <Table
          label="Keys"
          rows={poll.data?.keys}
          keyOf={({ id }) => id}
          empty="No keys yet. Give each desk, kiosk or backend its own, and keep the admin token to yourself."
          columns={{
            Name: ({ name }) => <strong class="text">{name}</strong>,
            Scopes: ({ scopes }) => scopes.join(', '),
            Queues: ({ queues }) => <span class="text">{queues?.join(', ') ?? 'All'}</span>,
            Made: ({ createdAt }) => timeText(createdAt),
            Actions: (key) => (
              <button class="danger" onClick={() => setDoomed(key)}>
                Revoke
              </button>
            ),
          }}
        />
      </section>
      {made && made.id !== doomed?.id && (
        <section class="card stack">
          <h2>The token of “{made.name}”</h2>
          <p class="notice">Copy it now. It is not stored, and cannot be shown again.</p>
          <Copyable key={made.id} label="New token" text={made.token} />
        </section>
      )}
      <Form class="card stack" onSubmit={(field, form) => action.run(() => make(field, form))}>
        <h2>New key</h2>
        <div class="row">
          <Input label="Name" name="name" placeholder="Such as Desk 2" required />
          <Input label="Queues, with commas between" name="queues" placeholder="All queues" />
        </div>
        <fieldset>
          <legend>Scopes. A desk needs read and serve.</legend>
          {SCOPES.map((scope) => (
            <label class="check">
              <input type="checkbox" name={scope} />
              <span>
                <strong>{scope}</strong>: {ALLOWS[scope]}
              </span>
            </label>
          ))}
        </fieldset>
        <div class="row">
          <button class="primary">Make key</button>
          <Outcome of={action} />
        </div>
      </Form>
      {doomed && (
        <Confirm
          question={`Revoke “${doomed.name}”?`}
          verb="Revoke"
          work={async () => {
            await api.send('DELETE', `keys/${doomed.id}`);
            if (doomed.id === made?.id) setMade(undefined);
            await poll.refresh();
          }}
          onClose={() => setDoomed(undefined)}
        >
          <p>Whoever uses this key is refused at once. This cannot be undone.</p>
        </Confirm>
      )}
    </>
  );
}
