import type { JSX } from 'preact';
import { hasEnded, type Ticket } from '#protocol';

export type TicketVerb = 'admit' | 'requeue' | 'finish' | 'remove';

export interface TicketActionsProps {
  ticket: Ticket;
  onAct: (verb: TicketVerb, ticket: Ticket) => void;
}

export function TicketActions({ ticket, onAct }: TicketActionsProps): JSX.Element | null {
  if (hasEnded(ticket.state)) return null;
  const inside = ticket.state === 'admitted';
  const buttons: [TicketVerb, string | false][] = [
    ['admit', inside ? 'Recall' : 'Call'],
    ['requeue', ticket.state !== 'waiting' && 'Requeue'],
    ['finish', inside && 'Finish'],
    ['remove', 'Remove'],
  ];
  return (
    <div class="row actions">
      {buttons.map(
        ([verb, label]) =>
          label && (
            <button
              key={verb}
              class={verb === 'remove' ? 'danger' : ''}
              aria-label={`${label} ${ticket.number}`}
              onClick={() => onAct(verb, ticket)}
            >
              {label}
            </button>
          ),
      )}
    </div>
  );
}
