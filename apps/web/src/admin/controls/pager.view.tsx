import type { JSX } from 'preact';

interface Props {
  /** The cursors that led to this page; none on the first. */
  trail: string[];
  next: string | null | undefined;
  onTurn: (trail: string[]) => void;
}

export function Pager({ trail, next, onTurn }: Props): JSX.Element | null {
  if (trail.length === 0 && !next) return null;
  return (
    <div class="row end">
      <button disabled={trail.length === 0} onClick={() => onTurn(trail.slice(0, -1))}>
        Previous page
      </button>
      <button disabled={!next} onClick={() => onTurn([...trail, next as string])}>
        Next page
      </button>
    </div>
  );
}
