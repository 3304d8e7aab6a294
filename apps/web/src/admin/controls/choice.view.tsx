import type { JSX } from 'preact';

interface Props<T extends string> {
  label: string;
  options: Record<T, string>;
  value: T;
  onChoose: (value: T) => void;
}

/** A row of buttons, one of which is in force. */
export function Choice<T extends string>({ label, options, value, onChoose }: Props<T>): JSX.Element {
  return (
    <div class="choice" role="group" aria-label={label}>
      {(Object.keys(options) as T[]).map((id) => (
        <button key={id} type="button" aria-pressed={id === value} onClick={() => onChoose(id)}>
          {options[id]}
        </button>
      ))}
    </div>
  );
}
