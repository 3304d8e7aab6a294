import { hasEnded } from '#protocol';
import { type PageState, STATE_ELEMENT_ID } from '#waiting-page';
import { Display } from './display.ts';
import { followOtherTabs, followQueue, followTicket } from './following.ts';
import { InviteTrip } from './invite-trip.ts';
import './waiting.css';

const state = JSON.parse(document.getElementById(STATE_ELEMENT_ID)?.textContent ?? '') as PageState;
const display = new Display(state);

async function start(): Promise<void> {
  // A web view may have cookies but no storage. Invites need it; waiting does not.
  const trip = state.proof && (await new InviteTrip(display).start().catch(reportError));
  if (trip === 'leaving') return;
  const { ticket, token, refreshSeconds } = state;
  followOtherTabs(state);
  if (ticket && token && !hasEnded(ticket.state)) followTicket(display, ticket, token);
  else if (refreshSeconds) await followQueue(display, refreshSeconds);
}

// A page restored by the back button shows what was true when it was left.
addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
void start();
