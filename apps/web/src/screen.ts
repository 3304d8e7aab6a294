import type { FairlineErrorCode, Ticket, View } from '#client';

/** What the page says in one state, and the one thing that the visitor can do there. */
export interface Screen {
  heading: string;
  note?: string | undefined;
  rank?: string | undefined;
  /** Fairline is out of reach, so this may no longer be true. */
  stale?: boolean;
  action?: { label: string; call: 'join' | 'leave'; confirm?: string };
}

const JOIN_AGAIN = { label: 'Join again', call: 'join' } as const;
const TRY_AGAIN = { label: 'Try again', call: 'join' } as const;

const REFUSALS: Partial<Record<FairlineErrorCode, Screen>> = {
  queue_closed: { heading: 'The queue is closed', note: 'Nobody can join right now.' },
  queue_full: { heading: 'The queue is full', note: 'Places open up as the line moves.' },
  queue_not_found: { heading: 'No such queue', note: 'There is no queue at this address any more.' },
  storage_unavailable: {
    heading: 'Your browser cannot keep your place',
    note: 'Allow cookies and site data for this site, then try again.',
  },
};

function ticketScreen(ticket: Ticket, moving: boolean): Screen {
  switch (ticket.state) {
    case 'away':
    case 'waiting':
      return {
        heading: 'Your place in line',
        rank: ticket.rank?.toLocaleString('en'),
        note: moving
          ? 'This page updates by itself. Reloading keeps your place.'
          : 'The line is on hold. You keep your place.',
        action: {
          label: 'Leave the queue',
          call: 'leave',
          confirm: 'Leave the queue and give up your place?',
        },
      };
    case 'admitted':
      return {
        heading: 'It is your turn',
        note: ticket.desk && `Please go to desk ${ticket.desk}.`,
        action: { label: 'Finish my visit', call: 'leave', confirm: 'Finish your visit?' },
      };
    case 'left':
      return { heading: 'You left the queue', action: JOIN_AGAIN };
    case 'finished':
      return { heading: 'Your visit is over', action: JOIN_AGAIN };
    case 'expired':
      return { heading: 'Your time ran out', action: JOIN_AGAIN };
    case 'removed':
      return { heading: 'You are no longer in the queue', note: ticket.reason, action: JOIN_AGAIN };
  }
}

export function screenFor({ ticket, queue, connection, error }: View): Screen {
  const refusal = error && REFUSALS[error.code];
  if (refusal) return { ...refusal, action: TRY_AGAIN };
  const stale = connection === 'reconnecting';
  if (ticket) return { ...ticketScreen(ticket, (queue?.status ?? 'open') === 'open'), stale };
  if (error && connection === 'idle') {
    return { heading: 'You could not join', note: error.message, action: TRY_AGAIN };
  }
  return { heading: 'Joining the queue…', stale };
}
