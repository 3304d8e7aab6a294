import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { useAction } from '../api/action.hook.ts';
import { Form } from './form.view.tsx';
import { Outcome } from './outcome.view.tsx';

interface Props {
  question: string;
  verb: string;
  /** A failure stays in the dialog, with what was typed, ready for another try. */
  work: (field: (name: string) => string) => Promise<unknown>;
  onClose: () => void;
  children: ComponentChildren;
}

export function Confirm({ question, verb, work, onClose, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const action = useAction();
  const close = (): void => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={onClose}
      onCancel={(event) => action.busy && event.preventDefault()}
    >
      <Form class="stack" onSubmit={(field) => action.run(() => work(field).then(close))}>
        <h2 id={id}>{question}</h2>
        {children}
        <Outcome of={action} />
        <div class="row end">
          <button type="button" disabled={action.busy} onClick={close}>
            Cancel
          </button>
          <button class="primary danger" aria-disabled={action.busy}>
            {verb}
          </button>
        </div>
      </Form>
    </dialog>
  );
}
