import type { JSX } from 'preact';
import { hasEnded, type Ticket } from '#protocol';
import { Actions } from './actions.view.tsx';
import { Announcer } from './announcer.view.tsx';
import { Emblem } from './emblem.view.tsx';
import { addressOf } from './page-address.ts';
import type { PageState } from './page-state.ts';
import type { Screen } from './screen.ts';
import { LANGUAGES, TEXTS, type Texts } from './texts.ts';

function Line({
  line,
  rank,
  texts,
}: {
  line: NonNullable<Screen['line']>;
  rank: number;
  texts: Texts;
}): JSX.Element {
  return (
    <>
      <p class="figure" data-rank={rank}>
        {line.rank}
      </p>
      <p class="ahead">{line.ahead}</p>
      <progress aria-label={texts.progress} value={line.progress} />
      {line.estimate && (
        <p class="estimate">
          {texts.estimate} <strong>{line.estimate}</strong>
        </p>
      )}
    </>
  );
}

function Stub({ ticket, texts }: { ticket: Ticket; texts: Texts }): JSX.Element {
  return (
    <dl class="stub">
      <div>
        <dt>{texts.number}</dt>
        <dd>{ticket.number}</dd>
      </div>
      <div>
        <dt>{texts.alias}</dt>
        <dd>{ticket.alias}</dd>
      </div>
    </dl>
  );
}

/** The whole body of the page, the same on the server and in the browser. */
export function WaitingPage({ state, screen }: { state: PageState; screen: Screen }): JSX.Element {
  const { ticket, queue, language } = state;
  const { line, countdown } = screen;
  const texts = TEXTS[language];
  return (
    <main data-screen={screen.name} data-connection={state.connection}>
      <header>
        {state.logoUrl && <img src={state.logoUrl} alt="" />}
        <h1 dir="auto">{queue?.title ?? texts.waitingRoom}</h1>
      </header>
      <div class="card">
        <div class="face">
          {!line && !countdown && <Emblem screen={screen.name} />}
          <h2>{screen.heading}</h2>
          {line && <Line line={line} rank={ticket?.rank ?? 0} texts={texts} />}
          {countdown && (
            <p class="figure" role="timer">
              {countdown}
            </p>
          )}
          {screen.callout && (
            <p class="callout" dir="auto">
              {screen.callout}
            </p>
          )}
          {screen.notice && <p class="notice">{screen.notice}</p>}
          {queue?.message && (
            <p class="message" dir="auto">
              {queue.message}
            </p>
          )}
          <p class="note">{screen.note}</p>
          {state.detail && (
            <p class="detail" lang="en">
              {state.detail}
            </p>
          )}
          {screen.name === 'invite' && <p class="scriptless">{texts.inviteNeedsScript}</p>}
        </div>
        {ticket && !hasEnded(ticket.state) && <Stub ticket={ticket} texts={texts} />}
      </div>
      <Actions state={state} />
      <footer>
        {LANGUAGES.filter((other) => other !== language).map((lang) => (
          <a key={lang} lang={lang} href={addressOf(state, '', { lang })}>
            {TEXTS[lang].languageName}
          </a>
        ))}
      </footer>
      <Announcer screen={screen} message={queue?.message ?? undefined} />
    </main>
  );
}
