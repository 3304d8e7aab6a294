import type { JSX } from 'preact';
import type { Action } from '../api/action.hook.ts';
import type { Poll } from '../api/poll.hook.ts';
import { timeText } from '../figures.ts';

export function Outcome({ of: { busy, outcome } }: { of: Action }): JSX.Element {
  return (
    <>
      <p class="outcome" role="status">
        {busy ? 'Working…' : !outcome?.failed && outcome?.text}
      </p>
      {outcome?.failed && (
        <p class="notice bad" role="alert">
          {outcome.text}
        </p>
      )}
    </>
  );
}

/** Says why what is on the screen is not current. */
export function Trouble({ of: { error, readAt } }: { of: Poll<unknown> }): JSX.Element | null {
  if (!error) return null;
  return (
    <p class="notice bad" role="alert">
      <strong>{error.message}</strong> {readAt && `What you see is from ${timeText(readAt)}. `}
      {error.passing && 'This page keeps trying.'}
    </p>
  );
}
