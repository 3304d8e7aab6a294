import type { JSX } from 'preact';

interface Props {
  label: string;
  tabs: Record<string, string>;
  current: string;
  link: (id: string) => string;
}

export function Tabs({ label, tabs, current, link }: Props): JSX.Element {
  return (
    <nav class="tabs" aria-label={label}>
      {Object.entries(tabs).map(([id, text]) => (
        <a key={id} href={link(id)} aria-current={id === current ? 'page' : undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}
