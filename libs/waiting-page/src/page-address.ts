import type { PageState } from './page-state.ts';

/** An address relative to the page that keeps its query, its ticket and its fragment, with some parameters changed. */
export function addressOf(state: PageState, path: string, changes: Record<string, string> = {}): string {
  const query = new URLSearchParams(state.query);
  if (state.ticket) query.set('ticket', state.ticket.id);
  for (const [name, value] of Object.entries(changes)) query.set(name, value);
  return `${state.name}${path}?${query.toString()}${state.fragment ?? ''}`;
}
