import { Injectable } from '@nestjs/common';
import { PassSigner, type VisitClaims } from '#pass';
import { CODE_PARAMETER, type JoinedTicket, Refusal } from '#protocol';
import { joinedAtMs, type QueueConfig } from '#queue';
import { bypasses, GateService } from '../../gate/gate.service.ts';
import { SiteAddresses } from '../../gate/site-addresses.ts';
import { bypassVisitOf, visitOf, VisitsService } from '../../gate/visits.service.ts';
import { OVERLOADED } from '../../overload/load-gauge.ts';
import { refusedPages } from '../../overload/triage.ts';
import { SummaryService } from '../../visitors/summary.service.ts';
import type { Arrival } from './arrival.ts';
import { PlacesService } from './places.service.ts';

/** A marker older than this was bookmarked or shared, and says nothing about this browser. */
const OFFER_MS = 15_000;

export interface Held {
  ticket: JoinedTicket;
  ticketAgeMs: number;
}

export type Outcome = { redirect: string } | Held | { obstacle: 'cookies' | 'open' };

function withCode({ href }: URL, code: string): string {
  return href.replace(
    /^[^#]*/,
    (start) => `${start}${start.includes('?') ? '&' : '?'}${CODE_PARAMETER}=${code}`,
  );
}

/** Decides what becomes of a visitor who asks for the waiting page. Refusals are thrown. */
@Injectable()
export class PageFlow {
  constructor(
    private readonly summaries: SummaryService,
    private readonly gate: GateService,
    private readonly addresses: SiteAddresses,
    private readonly places: PlacesService,
    private readonly visits: VisitsService,
    private readonly passes: PassSigner,
  ) {}

  async decide(arrival: Arrival): Promise<Outcome> {
    const { request, cookies } = arrival;
    const config = await this.settle(arrival);
    const target = this.target(arrival, config);
    if (bypasses(config.settings, request.ip)) return this.bypass(arrival, target);
    if (refusedPages.has(request.raw)) throw OVERLOADED;
    if (!arrival.summary) throw new Refusal('unavailable', 'Redis is out of reach.');
    if (request.method === 'HEAD') return { obstacle: 'cookies' };

    if (!cookies.key) {
      cookies.offerKey();
      if (Math.abs(Date.now() - arrival.offeredAtMs) < OFFER_MS) return { obstacle: 'cookies' };
      return { redirect: arrival.address({ cookie: String(Date.now()) }) };
    }

    const stored = await this.places.take(arrival, config);
    arrival.config = stored.config;
    const ticket = this.places.keep(arrival, stored);
    if (stored.state === 'admitted') {
      const visit = visitOf(stored);
      cookies.keepVisit(this.passes.signVisit(arrival.queue, visit));
      if (target) return this.sendOn(arrival, target, visit);
    }
    // With the ticket's id in the address, a reload can be told from a new arrival, even with no script.
    return ticket.id === arrival.shownTicketId
      ? { ticket, ticketAgeMs: stored.readAtMs - joinedAtMs(stored.stamp) }
      : { redirect: arrival.address({ ticket: ticket.id }) };
  }

  /** The settings as the gate sees them. Requests that arrive together share both reads. */
  private async settle(arrival: Arrival): Promise<QueueConfig> {
    [arrival.config, arrival.summary] = await Promise.all([
      this.gate.currentConfig(arrival.queue),
      this.summaries.get(arrival.queue).catch(() => undefined),
    ]);
    if (!arrival.config) throw new Refusal('unavailable', 'Redis is out of reach.');
    return arrival.config;
  }

  private target({ query }: Arrival, { settings }: QueueConfig): URL | undefined {
    const text = query.get('return');
    return text ? this.addresses.returnUrl(settings, text) : undefined;
  }

  private async bypass(arrival: Arrival, target: URL | undefined): Promise<Outcome> {
    return target ? this.sendOn(arrival, target, bypassVisitOf(arrival.request.ip)) : { obstacle: 'open' };
  }

  private async sendOn({ queue, query }: Arrival, target: URL, visit: VisitClaims): Promise<Outcome> {
    const handsOff = query.get('handoff') === 'code';
    return { redirect: handsOff ? withCode(target, await this.visits.issueCode(queue, visit)) : target.href };
  }
}
