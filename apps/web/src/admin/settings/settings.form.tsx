import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useAction } from '../api/action.hook.ts';
import { useSession } from '../api/session.context.ts';
import { Form } from '../controls/form.view.tsx';
import { Outcome } from '../controls/outcome.view.tsx';
import type { QueueProps } from '../queue/line-controls.view.tsx';
import { SettingField } from './setting.field.tsx';
import { readSetting, type SettingName, SETTINGS, showSetting } from './settings.table.ts';

type Drafts = Partial<Record<SettingName, string>>;

/** The API names a setting as scripts know it, which is not what the form calls it. */
function rethrowWithLabel(cause: Error): never {
  const [label] = Object.entries(SETTINGS).find(([name]) => cause.message.startsWith(name))?.[1] ?? [];
  throw label ? new Error(`${label}: ${cause.message}`, { cause }) : cause;
}

/**
 * A field follows the live value until it is edited, and only edited fields are sent, so two operators overwrite
 * each other only on the same setting. `groups` is by title; an empty title has no card of its own.
 */
export function SettingsForm({
  queue,
  refresh,
  groups,
}: QueueProps & { groups: Record<string, SettingName[]> }): JSX.Element {
  const { api } = useSession();
  const action = useAction();
  const [drafts, setDrafts] = useState<Drafts>({});
  const live = (name: SettingName): string => showSetting(name, queue.settings);
  const changes = (Object.entries(drafts) as [SettingName, string][]).filter(
    ([name, text]) => text !== live(name),
  );
  const edit = (name: SettingName, text: string): void =>
    setDrafts(({ [name]: _earlier, ...others }) =>
      text === live(name) ? others : { ...others, [name]: text },
    );

  const save = async (): Promise<string> => {
    if (changes.length === 0) return 'Nothing has changed.';
    const body = Object.fromEntries(changes.map(([name, text]) => [name, readSetting(name, text)]));
    await api.send('PATCH', `queues/${queue.name}`, body).catch(rethrowWithLabel);
    await refresh();
    // What was typed during the request stays.
    setDrafts((now) =>
      Object.fromEntries(Object.entries(now).filter(([name, text]) => text !== drafts[name as SettingName])),
    );
    return 'Saved.';
  };
  const dirty = changes.length > 0;

  return (
    <Form class="stack settings" onSubmit={() => action.run(save)}>
      {Object.entries(groups).map(([title, names]) => (
        <div class={title && 'card stack'}>
          {title && <h2>{title}</h2>}
          <div class="fields">
            {names.map((name) => (
              <SettingField
                key={name}
                name={name}
                text={drafts[name] ?? live(name)}
                changed={changes.some(([changed]) => changed === name)}
                onEdit={(text) => edit(name, text)}
              />
            ))}
          </div>
        </div>
      ))}
      <div class="row save">
        <button class={dirty ? 'primary' : ''}>Save</button>
        {dirty && (
          <button type="button" onClick={() => action.run(() => Promise.resolve(setDrafts({})))}>
            Discard
          </button>
        )}
        {dirty && !action.busy && <span class="muted">{changes.length} unsaved</span>}
        <Outcome of={dirty && !action.outcome?.failed ? { ...action, outcome: undefined } : action} />
      </div>
    </Form>
  );
}
