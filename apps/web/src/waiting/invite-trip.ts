import type { Display } from './display.ts';
import { pause, untilVisible } from './server-trip.ts';

const RETRY_SECONDS = 5;

/** Hands in an invite from the fragment, or sends the visitor for one. What must outlast a page load is kept by the tab. */
export class InviteTrip {
  private readonly display: Display;
  private readonly inviteKey: string;
  private readonly fragmentKey: string;
  /** Whether one navigation both brought the invite and made the ticket on show. */
  private cameWithIt = false;

  constructor(display: Display) {
    this.display = display;
    this.inviteKey = `fairline:${display.state.name}:invite`;
    this.fragmentKey = `fairline:${display.state.name}:fragment`;
  }

  async start(): Promise<'leaving' | 'staying'> {
    addEventListener('hashchange', () => {
      const invite = this.takeFromAddress();
      if (invite) void this.handIn(invite);
    });
    const invite = this.takeFromAddress() ?? sessionStorage.getItem(this.inviteKey);
    if (invite) {
      this.cameWithIt = (this.display.state.ticketAgeMs ?? Infinity) <= performance.now();
      return this.handIn(invite);
    }

    // A visitor who comes back empty-handed is not sent round again.
    const { inviteUrl } = this.display.state;
    const wasSent = sessionStorage.getItem(this.fragmentKey) !== null;
    if (!inviteUrl) return 'staying';
    if (location.hash || !wasSent) sessionStorage.setItem(this.fragmentKey, location.hash);
    if (wasSent) return 'staying';
    location.replace(inviteUrl);
    return 'leaving';
  }

  private takeFromAddress(): string | undefined {
    const invite = new URLSearchParams(location.hash.slice(1)).get('invite')?.trim();
    if (!invite) return undefined;
    const fragment = sessionStorage.getItem(this.fragmentKey) ?? '';
    history.replaceState(null, '', location.pathname + location.search + fragment);
    sessionStorage.setItem(this.inviteKey, invite);
    return invite;
  }

  private async handIn(invite: string, isRetry = false): Promise<'leaving' | 'staying'> {
    const { name, proof = '' } = this.display.state;
    if (!isRetry) this.display.update({ invite: 'checking' });
    await untilVisible();
    const body = new URLSearchParams({ invite, proof, cameWithIt: String(this.cameWithIt) });
    const reply = await fetch(`${name}/invite`, { method: 'POST', body }).catch(() => undefined);
    // A queue that is full, closed or out of reach says nothing against the invite.
    if (!reply || reply.status === 409 || reply.status >= 429) {
      if (reply?.status === 409) this.display.update({ invite: undefined });
      const seconds = Number(reply?.headers.get('retry-after'));
      void pause(Math.max(seconds || 0, RETRY_SECONDS)).then(() => this.handIn(invite, true));
      return 'staying';
    }
    sessionStorage.removeItem(this.inviteKey);
    if (!reply.ok) {
      this.display.update({ invite: 'refused' });
      return 'staying';
    }
    sessionStorage.removeItem(this.fragmentKey);
    location.reload();
    return 'leaving';
  }
}
