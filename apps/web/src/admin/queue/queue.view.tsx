import type { JSX } from 'preact';
import type { QueueActivity } from '#protocol';
import { usePoll } from '../api/poll.hook.ts';
import { useSession } from '../api/session.context.ts';
import { Trouble } from '../controls/outcome.view.tsx';
import { Tabs } from '../controls/tabs.view.tsx';
import { queueLink } from '../route.hook.ts';
import { SettingsForm } from '../settings/settings.form.tsx';
import { SettingsView } from '../settings/settings.view.tsx';
import { DeskView } from '../tickets/desk.view.tsx';
import { ConnectView } from './connect.view.tsx';
import { HistoryView } from './history.view.tsx';
import { LineControls } from './line-controls.view.tsx';
import { Standing, StatusBadge } from './standing.view.tsx';

const DESK = { desk: 'Desk and tickets' };
const OVERVIEW = { overview: 'Overview' };
const ADMIN_TABS = { ...OVERVIEW, ...DESK, settings: 'Settings', connect: 'Connect a site' };

export function QueueView({ name, tab: asked = '' }: { name: string; tab?: string }): JSX.Element {
  const { api, caller, may } = useSession();
  const poll = usePoll(
    async () => (may('read') ? api.get<QueueActivity>(`queues/${name}/activity`) : undefined),
    1_000,
  );
  const { data: queue, error, refresh } = poll;
  const keyTabs = may('read') ? { ...(may('serve') && DESK), ...OVERVIEW, ...DESK } : DESK;
  const tabs = caller.admin ? ADMIN_TABS : keyTabs;
  const tab = Object.hasOwn(tabs, asked) ? asked : (Object.keys(tabs)[0] as string);

  return (
    <>
      <div class="row heading">
        <h1>{queue?.settings.title ?? name}</h1>
        {queue && <StatusBadge status={queue.settings.status} />}
        <span class="row links">
          <a href={`q/${name}`} target="_blank">
            Waiting page
          </a>
          {queue?.settings.publicBoard && (
            <a href={`q/${name}/board`} target="_blank">
              Board
            </a>
          )}
        </span>
      </div>
      <Tabs label="This queue" tabs={tabs} current={tab} link={(id) => queueLink(name, id)} />
      <Trouble of={poll} />
      {queue && (tab === 'overview' || tab === 'desk') && <Standing queue={queue} stale={Boolean(error)} />}
      {queue && tab === 'overview' && caller.admin && (
        <div class="columns">
          <LineControls queue={queue} refresh={refresh} />
          <section class="card stack pace">
            <h2>Pace and opening</h2>
            <SettingsForm
              queue={queue}
              refresh={refresh}
              groups={{ '': ['ratePerMinute', 'capacity', 'opensAt'] }}
            />
          </section>
        </div>
      )}
      {queue && tab === 'overview' && <HistoryView name={name} />}
      {(queue || !may('read')) && tab === 'desk' && (
        <DeskView name={name} settings={queue?.settings} refresh={refresh} />
      )}
      {queue && tab === 'settings' && <SettingsView queue={queue} refresh={refresh} />}
      {queue && tab === 'connect' && <ConnectView queue={queue} />}
    </>
  );
}
