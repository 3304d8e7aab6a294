import type { ComponentChildren, InputHTMLAttributes, JSX } from 'preact';

interface FormProps {
  class?: string;
  /** Gets the form, and a reader of its fields by name. */
  onSubmit: (field: (name: string) => string, form: HTMLFormElement) => void;
  children: ComponentChildren;
}

/** A form that is never sent by the browser, so nothing typed into it can reach a URL. */
export function Form({ onSubmit, ...rest }: FormProps): JSX.Element {
  return (
    <form
      {...rest}
      autocomplete="off"
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        onSubmit((name) => (data.get(name) as string | null) ?? '', event.currentTarget);
      }}
    />
  );
}

export function Input({ label, ...input }: { label: string } & InputHTMLAttributes): JSX.Element {
  return (
    <label class="field">
      {label}
      <input autocapitalize="off" spellcheck={false} {...input} />
    </label>
  );
}
