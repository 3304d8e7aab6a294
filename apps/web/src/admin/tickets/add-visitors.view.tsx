import type { JSX } from 'preact';
import type { QueueSettings, Ticket } from '#protocol';
import { useAction } from '../api/action.hook.ts';
import { useSession } from '../api/session.context.ts';
import { Form } from '../controls/form.view.tsx';
import { Outcome } from '../controls/outcome.view.tsx';
import { countText } from '../figures.ts';

export interface DeskProps {
  name: string;
  /** Unknown to a key that may not read. */
  settings: QueueSettings | undefined;
  refresh: () => Promise<void>;
}

export function AddVisitors({ name, settings, refresh }: DeskProps): JSX.Element {
  const lanes = settings?.lanes ?? [];
  const { api } = useSession();
  const action = useAction(refresh);
  const add = async (field: (name: string) => string, form: HTMLFormElement): Promise<string> => {
    const userIds = field('userIds')
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    const lane = field('lane') || null;
    const visitors = (userIds.length > 0 ? userIds : [null]).map((userId) => ({ userId, lane }));
    const { tickets } = await api.operate<{ tickets: [Ticket, ...Ticket[]] }>(`queues/${name}/tickets`, {
      visitors,
    });
    form.reset();
    const [{ number, alias }] = tickets;
    return tickets.length > 1
      ? `${countText(tickets.length)} tickets, from ${number}.`
      : `Ticket ${number}, ${alias}.`;
  };
  return (
    <Form class="card stack" onSubmit={(field, form) => action.run(() => add(field, form))}>
      <h2>Add visitors</h2>
      <div class="row">
        <label class="field">
          User ids, one a line
          <textarea name="userIds" rows={1} autocapitalize="off" placeholder="None: one walk-in" />
        </label>
        {lanes.length > 1 && (
          <label class="field">
            Lane
            <select name="lane">
              {lanes.toReversed().map((lane) => (
                <option>{lane}</option>
              ))}
            </select>
          </label>
        )}
        <button aria-disabled={action.busy}>Add</button>
      </div>
      {(settings?.awaySeconds ?? settings?.claimSeconds) && (
        <p class="muted">
          This queue sets aside people who have no page open. For paper tickets, empty “Away when unseen for”
          and “Time to show up” in its settings.
        </p>
      )}
      <Outcome of={action} />
    </Form>
  );
}
