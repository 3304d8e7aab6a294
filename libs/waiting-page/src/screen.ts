import { countdownText, estimateText } from './durations.ts';
import type { PageState } from './page-state.ts';
import { TEXTS, type Texts } from './texts.ts';

/** What a page says, apart from how it is laid out. */
export interface Screen {
  name: keyof Texts['screens'];
  heading: string;
  note: string;
  /** A condition that holds besides, such as a pause. */
  notice: string | undefined;
  /** The removal's reason, or the desk to go to. */
  callout?: string | undefined;
  countdown?: string;
  line?: { rank: string; ahead: string; estimate: string | undefined; progress: number };
  tabTitle: string;
}

function nameOf({ ticket, obstacle = 'unavailable' }: PageState): Screen['name'] {
  if (!ticket) return obstacle;
  return ticket.state === 'waiting' && ticket.rank === null ? 'countdown' : ticket.state;
}

function noticeOf({ ticket, queue, connection, invite }: PageState): keyof Texts['notices'] | undefined {
  if (connection === 'reconnecting') return 'reconnecting';
  const status = ticket?.state === 'waiting' && queue?.status;
  return invite ?? (status === 'paused' || status === 'closed' ? status : undefined);
}

function lineOf(texts: Texts, { ticket, queue, startRank = 0 }: PageState, rank: number): Screen['line'] {
  const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');
  const start = Math.max(startRank, rank);
  return {
    rank: grouped(rank),
    ahead: rank === 1 ? texts.next : texts.ahead(grouped(rank - 1)),
    estimate: queue?.status === 'open' ? estimateText(texts, ticket?.etaSeconds ?? null) : undefined,
    progress: (start - rank + 1) / (start + 1),
  };
}

export function describe(state: PageState): Screen {
  const { ticket, queue } = state;
  const texts = TEXTS[state.language];
  const name = nameOf(state);
  const notice = noticeOf(state);
  const screen: Screen = {
    name,
    ...texts.screens[name],
    notice: notice && texts.notices[notice],
    tabTitle: '',
  };
  if (ticket?.rank) screen.line = lineOf(texts, state, ticket.rank);
  if (name === 'countdown') screen.countdown = countdownText(texts, queue?.opensInSeconds ?? 0);
  if (name === 'removed') screen.callout = ticket?.reason;
  if (name === 'admitted' && state.returns) screen.note = texts.onward;
  else if (name === 'admitted') screen.callout = ticket?.desk && texts.desk(ticket.desk);
  if (name === 'invite' && state.inviteUrl) screen.note = texts.signIn;
  const gist = screen.line ? texts.rank(screen.line.rank) : (screen.countdown ?? screen.heading);
  screen.tabTitle = queue ? `${gist} · ${queue.title}` : gist;
  return screen;
}
