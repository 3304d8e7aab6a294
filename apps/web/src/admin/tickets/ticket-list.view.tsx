import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Ticket, TicketPage, TicketState } from '#protocol';
import { usePoll } from '../api/poll.hook.ts';
import { useSession } from '../api/session.context.ts';
import { Choice } from '../controls/choice.view.tsx';
import { Form, Input } from '../controls/form.view.tsx';
import { Pager } from '../controls/pager.view.tsx';
import { Table } from '../controls/table.view.tsx';
import { countText, timeText } from '../figures.ts';
import { TicketActions, type TicketActionsProps } from './ticket-actions.view.tsx';

const STATES = { waiting: 'Waiting', admitted: 'Inside', away: 'Away' };

interface Props extends Pick<TicketActionsProps, 'onAct'> {
  name: string;
  /** Changes when a ticket may have. */
  revision: number;
  showLane: boolean;
}

function stateText({ state, rank, desk, reason }: Ticket): string {
  if (rank !== null) return `No. ${countText(rank)} in line`;
  if (state === 'admitted') return desk ? `At desk ${desk}` : 'Inside';
  const words: Partial<Record<TicketState, string>> = {
    ...STATES,
    left: 'Left',
    finished: 'Finished',
    expired: 'Expired',
    removed: 'Removed',
  };
  return [words[state], reason].filter(Boolean).join(': ');
}

/** One page of a state, or what a search finds. Neither grows with the queue. */
export function TicketList({ name, revision, showLane, onAct }: Props): JSX.Element {
  const { api, may } = useSession();
  const [state, setState] = useState<keyof typeof STATES>('waiting');
  const [sought, setSought] = useState('');
  const [trail, setTrail] = useState<string[]>([]);
  const cursor = trail.at(-1);
  const page = (query: Record<string, string>): Promise<TicketPage> =>
    api.get(`queues/${name}/tickets`, query);
  const search = async (): Promise<TicketPage> => {
    // A user id is compared exactly, and may itself end in a space.
    const userIds = [...new Set([sought, sought.trim()])].map((userId) => ({ userId }));
    const pages = await Promise.all([
      ...userIds.map(page),
      page({ number: sought }),
      page({ alias: sought }),
    ]);
    const found = new Map(pages.flatMap(({ tickets }) => tickets).map((ticket) => [ticket.id, ticket]));
    return { tickets: [...found.values()], nextCursor: null };
  };
  const list = (): Promise<TicketPage> => page({ state, limit: '20', ...(cursor && { cursor }) });
  const { data, error, refresh } = usePoll(
    sought ? search : list,
    2_000,
    JSON.stringify([sought, state, cursor]),
  );
  useEffect(() => void (revision && refresh()), [revision]);

  return (
    <section class="card stack">
      <h2>Tickets</h2>
      <div class="row">
        <Form class="row search" onSubmit={(field) => setSought(field('text').trim() && field('text'))}>
          <Input
            label="User id, number or alias"
            name="text"
            type="search"
            maxLength={256}
            onInput={({ currentTarget }) => currentTarget.value || setSought('')}
          />
          <button>Find</button>
        </Form>
        {!sought && (
          <Choice
            label="Tickets to list"
            options={STATES}
            value={state}
            onChoose={(chosen) => {
              setState(chosen);
              setTrail([]);
            }}
          />
        )}
      </div>
      {error && <p class="muted">Not current. {error.message}</p>}
      <Table
        label="Tickets"
        rows={data?.tickets}
        keyOf={({ id }) => id}
        empty={sought ? `No ticket has the user id, number or alias “${sought}”.` : 'Nobody.'}
        columns={{
          Ticket: ({ number, alias }) => (
            <span class="entry">
              <strong>{number}</strong> <span class="muted">{alias}</span>
            </span>
          ),
          State: (ticket) => (
            <span class="entry">
              <span class="text">{stateText(ticket)}</span> <small>Joined {timeText(ticket.joinedAt)}</small>
            </span>
          ),
          'User id':
            Boolean(data?.tickets.some(({ userId }) => userId)) &&
            (({ userId }) => <bdi class="text">{userId}</bdi>),
          Lane: showLane && (({ lane }) => lane),
          Actions: may('serve') && ((ticket) => <TicketActions ticket={ticket} onAct={onAct} />),
        }}
      />
      {!sought && <Pager trail={trail} next={data?.nextCursor} onTurn={setTrail} />}
    </section>
  );
}
