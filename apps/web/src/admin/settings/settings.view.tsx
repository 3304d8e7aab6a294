import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useSession } from '../api/session.context.ts';
import { Confirm } from '../controls/confirm.view.tsx';
import { Input } from '../controls/form.view.tsx';
import { countText } from '../figures.ts';
import type { QueueProps } from '../queue/line-controls.view.tsx';
import { SettingsForm } from './settings.form.tsx';
import { SETTING_GROUPS } from './settings.table.ts';

export function SettingsView(props: QueueProps): JSX.Element {
  const { api } = useSession();
  const [deleting, setDeleting] = useState(false);
  const { name, counts } = props.queue;
  const remove = async (typed: string): Promise<void> => {
    if (typed.trim().toLowerCase() !== name) throw new Error(`Type ${name} to delete this queue.`);
    await api.send('DELETE', `queues/${name}?force=true`);
    location.assign('#/queues');
  };
  return (
    <>
      <SettingsForm {...props} groups={SETTING_GROUPS} />
      <div class="row end">
        <button class="danger" onClick={() => setDeleting(true)}>
          Delete this queue…
        </button>
      </div>
      {deleting && (
        <Confirm
          question={`Delete ${name}?`}
          verb="Delete the queue"
          work={(field) => remove(field('name'))}
          onClose={() => setDeleting(false)}
        >
          <p>
            Its settings, history and tickets go for good, with {countText(counts.waiting)} waiting and{' '}
            {countText(counts.admitted)} inside now.
          </p>
          <Input label="The queue’s name" name="name" required />
        </Confirm>
      )}
    </>
  );
}
