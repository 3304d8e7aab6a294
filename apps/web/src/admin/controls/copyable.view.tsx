import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { useAction } from '../api/action.hook.ts';
import { Outcome } from './outcome.view.tsx';

export function Copyable({ label, text }: { label: string; text: string }): JSX.Element {
  const area = useRef<HTMLTextAreaElement>(null);
  const action = useAction();
  const copy = async (): Promise<string> => {
    area.current?.select();
    if (!isSecureContext) return 'Selected. Copy it yourself: browsers let a page copy only over HTTPS.';
    await navigator.clipboard.writeText(text);
    return 'Copied.';
  };
  const rows = Math.min(text.split('\n').length, 16);
  return (
    <div class="stack">
      <textarea class="code" ref={area} aria-label={label} readOnly rows={rows} value={text} />
      <div class="row">
        <button onClick={() => action.run(copy)}>Copy</button>
        <Outcome of={action} />
      </div>
    </div>
  );
}
