import type { JSX } from 'preact';
import { hasEnded } from '#protocol';
import { addressOf } from './page-address.ts';
import type { PageState } from './page-state.ts';
import { TEXTS } from './texts.ts';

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
      <summary>
        <span class="if-shut">{inside ? texts.finish : texts.leave}</span>
        <span class="if-open">{texts.stay}</span>
      </summary>
      <p>{inside ? texts.finishWarning : texts.leaveWarning}</p>
      <Post state={state} path="/leave" label={inside ? texts.finishConfirm : texts.leaveConfirm} />
    </details>
  );
}
