import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { QUEUE_NAME } from '#protocol';
import { KeysView } from './access/keys.view.tsx';
import { LogView } from './access/log.view.tsx';
import { forgetToken, SignIn } from './access/sign-in.view.tsx';
import { type Session, SessionContext } from './api/session.context.ts';
import { Tabs } from './controls/tabs.view.tsx';
import { QueueView } from './queue/queue.view.tsx';
import { QueuesView } from './queue/queues.view.tsx';
import { useRoute } from './route.hook.ts';

const SECTIONS = { queues: 'Queues', keys: 'Keys', log: 'Admin log' };

export function App(): JSX.Element {
  const [session, setSession] = useState<Session>();
  const [notice, setNotice] = useState('');
  const [asked, name = '', tab] = useRoute();
  const signOut = (reason: string): void => {
    forgetToken();
    setNotice(reason);
    setSession(undefined);
  };
  if (!session) return <SignIn notice={notice} onSignIn={setSession} onSignOut={signOut} />;

  const { caller } = session;
  const section = caller.admin && (asked === 'keys' || asked === 'log') ? asked : 'queues';
  return (
    <SessionContext.Provider value={session}>
      <header class="bar">
        <span class="brand">Fairline</span>
        <Tabs
          label="Sections"
          tabs={caller.admin ? SECTIONS : { queues: SECTIONS.queues }}
          current={section}
          link={(id) => `#/${id}`}
        />
        <span class="muted caller">{caller.admin ? 'Admin' : caller.key.name}</span>
        <button onClick={() => signOut('')}>Sign out</button>
      </header>
      <main>
        {section === 'keys' && <KeysView />}
        {section === 'log' && <LogView />}
        {section === 'queues' &&
          (QUEUE_NAME.test(name) ? <QueueView key={name} name={name} tab={tab} /> : <QueuesView />)}
      </main>
    </SessionContext.Provider>
  );
}
