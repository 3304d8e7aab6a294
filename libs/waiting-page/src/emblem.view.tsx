import type { JSX } from 'preact';
import type { Screen } from './screen.ts';

const TICK = 'M5 12.5l4.5 4.5L19 7.5';
const CLOCK = 'M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2';
const ALERT = 'M12 3a9 9 0 100 18 9 9 0 000-18zM12 7.5v5M12 16.5v0';
const EXIT = 'M10 4H5v16h5M10 12h10M16 8l4 4-4 4';
const PEOPLE = 'M9 5a3 3 0 100 6 3 3 0 000-6zM3 19c0-6 12-6 12 0M16 5c3 1 3 5 0 6M18 15c2 1 3 2 3 4';

const PATHS: Partial<Record<Screen['name'], string>> = {
  admitted: TICK,
  finished: TICK,
  open: TICK,
  away: CLOCK,
  expired: CLOCK,
  unavailable: CLOCK,
  left: EXIT,
  removed: EXIT,
  full: PEOPLE,
  busy: PEOPLE,
  closed: 'M5 11h14v9H5zM8 11V8a4 4 0 018 0v3',
  invite: 'M3 6h18v13H3zM3 7l9 7 9-7',
};

export function Emblem({ screen }: { screen: Screen['name'] }): JSX.Element {
  return (
    <svg class="emblem" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[screen] ?? ALERT} />
    </svg>
  );
}
