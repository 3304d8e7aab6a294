import type { JSX } from 'preact';
import { hasEnded } from '#protocol';
import type { PageState } from './page-state.ts';
import { TEXTS } from './texts.ts';

/** An address relative to the page that keeps its query, its ticket and its fragment, with some parameters changed. */
export function addressOf(state: PageState, path: string, changes: Record<string, string> = {}): string {
  const query = new URLSearchParams(state.query);
  if (state.ticket) query.set('ticket', state.ticket.id);
  for (const [name, value] of Object.entries(changes)) query.set(name, value);
  return `${state.name}${path}?${query.toString()}${state.fragment ?? ''}`;
}

function Post({ state, path, label }: { state: PageState; path: string; label: string }): JSX.Element {
  return (
    <form method="post" action={addressOf(state, path)}>
      <input type="hidden" name="proof" value={state.proof ?? ''} />
      <button class="button">{label}</button>
    </form>
  );
}

/** The one thing that a visitor can do on a screen. None of it needs a script. */
export function Actions({ state }: { state: PageState }): JSX.Element | null {
  const { ticket, obstacle, inviteUrl, queue } = state;
  const texts = TEXTS[state.language];
  if (obstacle === 'cookies') return <Post state={state} path="/join" label={texts.tryAgain} />;
  if (obstacle === 'invite' && inviteUrl && state.invite !== 'checking') {
    return (
      <a class="button" href={inviteUrl}>
        {texts.getInvite}
      </a>
    );
  }
  if (!ticket) return null;
  if (hasEnded(ticket.state)) {
    return queue?.status === 'closed' ? null : <Post state={state} path="/join" label={texts.joinAgain} />;
  }
  const inside = ticket.state === 'admitted';
  if (inside && state.returns) return null;
  return (
    <details>
      <summary>{inside ? texts.finish : texts.leave}</summary>
      <p>{inside ? texts.finishWarning : texts.leaveWarning}</p>
      <Post state={state} path="/leave" label={inside ? texts.finishConfirm : texts.leaveConfirm} />
    </details>
  );
}
