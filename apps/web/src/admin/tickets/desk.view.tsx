import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Ticket } from '#protocol';
import { useAction } from '../api/action.hook.ts';
import { usePoll } from '../api/poll.hook.ts';
import { useSession } from '../api/session.context.ts';
import { Confirm } from '../controls/confirm.view.tsx';
import { Form, Input } from '../controls/form.view.tsx';
import { Outcome } from '../controls/outcome.view.tsx';
import { AddVisitors, type DeskProps } from './add-visitors.view.tsx';
import { TicketActions, type TicketVerb } from './ticket-actions.view.tsx';
import { TicketList } from './ticket-list.view.tsx';

const DESK_ITEM = 'fairline:desk';
const DONE: Record<TicketVerb, string> = {
  admit: 'Called',
  requeue: 'Requeued',
  finish: 'Finished',
  remove: 'Removed',
};

export function DeskView({ name, settings, refresh }: DeskProps): JSX.Element {
  const { api, may } = useSession();
  const [desk, setDesk] = useState(sessionStorage.getItem(DESK_ITEM) ?? '');
  const [called, setCalled] = useState<Ticket>();
  const [doomed, setDoomed] = useState<Ticket>();
  const [revision, setRevision] = useState(0);
  const changed = (): Promise<void> => {
    setRevision((last) => last + 1);
    return refresh();
  };
  const action = useAction(changed);
  const path = `queues/${name}`;
  const toDesk = { desk: desk.trim() || null };
  // The visit can end, or another desk can take it, without this one's doing.
  const current = usePoll(
    async () => (called && may('read') ? api.get<Ticket>(`${path}/tickets/${called.id}`) : called),
    2_000,
    `${called?.id} ${revision}`,
  );
  const serving = current.data ?? called;

  const callNext = async (): Promise<string> => {
    const [ticket] = (await api.operate<{ admitted: Ticket[] }>(`${path}/drain`, { count: 1, ...toDesk }))
      .admitted;
    if (!ticket) return 'There is nobody to call.';
    setCalled(ticket);
    return `Called ${ticket.number}.`;
  };
  const act = async (verb: TicketVerb, { id }: Ticket, body?: object): Promise<string> => {
    const ticket = await (verb === 'remove'
      ? api.send<Ticket>('DELETE', `${path}/tickets/${id}`, body)
      : api.send<Ticket>('POST', `${path}/tickets/${id}/${verb}`, verb === 'admit' ? toDesk : {}));
    if (verb === 'admit') setCalled(ticket);
    else if (id === called?.id) setCalled(undefined);
    return `${DONE[verb]} ${ticket.number}.`;
  };
  const onAct = (verb: TicketVerb, ticket: Ticket): void =>
    verb === 'remove' ? setDoomed(ticket) : action.run(() => act(verb, ticket));
  const remove = async (ticket: Ticket, reason: string): Promise<void> => {
    const text = await act('remove', ticket, { reason: reason || null });
    action.run(() => Promise.resolve(text));
  };

  return (
    <>
      <div class="columns">
        {may('serve') && (
          <section class="card stack">
            <h2>My desk</h2>
            <Form class="row" onSubmit={() => action.run(callNext)}>
              <Input
                label="Desk, as visitors see it"
                placeholder="Such as 2"
                maxLength={32}
                value={desk}
                onInput={({ currentTarget: { value } }) => {
                  setDesk(value);
                  sessionStorage.setItem(DESK_ITEM, value);
                }}
              />
              <button class="primary" aria-disabled={action.busy}>
                Call next
              </button>
            </Form>
            {serving && (
              <div class="serving stack">
                <p>
                  <strong>{serving.number}</strong> {serving.alias}{' '}
                  <bdi class="text muted">{serving.userId}</bdi>{' '}
                  {serving.state !== 'admitted' && <span class="badge paused">{serving.state}</span>}
                </p>
                <TicketActions ticket={serving} onAct={onAct} />
              </div>
            )}
            <Outcome of={action} />
          </section>
        )}
        {may('join') && <AddVisitors name={name} settings={settings} refresh={changed} />}
      </div>
      {may('read') && (
        <TicketList
          name={name}
          revision={revision}
          showLane={(settings?.lanes.length ?? 1) > 1}
          onAct={onAct}
        />
      )}
      {doomed && (
        <Confirm
          question={`Remove ${doomed.number}, ${doomed.alias}?`}
          verb="Remove the ticket"
          work={(field) => remove(doomed, field('reason').trim())}
          onClose={() => setDoomed(undefined)}
        >
          <p>The ticket ends, and its holder would have to join again at the back.</p>
          <Input label="Reason, shown to the holder" name="reason" />
        </Confirm>
      )}
    </>
  );
}
