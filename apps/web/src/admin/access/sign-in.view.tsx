import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Caller } from '#protocol';
import { useAction } from '../api/action.hook.ts';
import { AdminApi, ApiError } from '../api/admin.api.ts';
import type { Session } from '../api/session.context.ts';
import { Form, Input } from '../controls/form.view.tsx';
import { Outcome } from '../controls/outcome.view.tsx';

const TOKEN_ITEM = 'fairline:admin-token';
const WRONG = 'That is neither the admin token nor a key in use. Check it and try again.';

interface Props {
  /** Why the last session ended. */
  notice: string;
  onSignIn: (session: Session) => void;
  onSignOut: (reason: string) => void;
}

export function forgetToken(): void {
  sessionStorage.removeItem(TOKEN_ITEM);
}

export function SignIn({ notice, onSignIn, onSignOut }: Props): JSX.Element {
  const action = useAction();
  const kept = sessionStorage.getItem(TOKEN_ITEM) ?? '';
  const signIn = async (token: string): Promise<void> => {
    // A header cannot carry anything else, and fetch would fail as if the server were down.
    if (!/^[ -~]+$/.test(token)) throw new Error(WRONG);
    const caller = await new AdminApi(token, forgetToken).get<Caller>('caller').catch((error: ApiError) => {
      throw error.status === 401 ? new ApiError(401, WRONG) : error;
    });
    sessionStorage.setItem(TOKEN_ITEM, token);
    const api = new AdminApi(token, () => onSignOut('Your token was revoked or changed. Sign in again.'));
    onSignIn({ api, caller, may: (scope) => caller.admin || caller.key.scopes.includes(scope) });
  };
  useEffect(() => void (kept && action.run(() => signIn(kept))), []);

  if (kept && !action.outcome) return <main class="sign-in muted">Signing in…</main>;
  return (
    <main class="sign-in">
      <Form class="card stack" onSubmit={(field) => action.run(() => signIn(field('token').trim()))}>
        <h1 class="brand">Fairline</h1>
        {notice && <p class="notice">{notice}</p>}
        <Input
          label="Admin token or key"
          name="token"
          type="password"
          defaultValue={kept}
          required
          autofocus
        />
        <button class="primary">Sign in</button>
        <Outcome of={action} />
        <p class="muted">
          The admin token is <code>FAIRLINE_ADMIN_TOKEN</code>, or else in the file that the server names when
          it starts. Only this tab keeps it.
        </p>
      </Form>
    </main>
  );
}
