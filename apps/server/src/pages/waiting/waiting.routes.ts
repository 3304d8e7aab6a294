import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { ERROR_STATUS, Refusal } from '#protocol';
import type { PageState } from '#waiting-page';
import { SiteAddresses } from '../../gate/site-addresses.ts';
import { asRefusal } from '../../http/problem.ts';
import { Allowance } from '../../overload/allowance.ts';
import { brandingOf } from '../branding.ts';
import { Arrival, type PageRequest, type PageRoute } from './arrival.ts';
import { PageFlow } from './page.flow.ts';
import { presentPage, presentRefusal, presentTicket } from './page.presenter.ts';
import { PageRenderer } from './page.renderer.tsx';
import { PlacesService } from './places.service.ts';

const MAX_PAGES_IN_FLIGHT = 8192;

type Handler = (arrival: Arrival, reply: FastifyReply) => FastifyReply | Promise<FastifyReply>;

function isPrefetch({ headers }: PageRequest): boolean {
  return /prefetch|preview/.test(
    String(headers['sec-purpose'] ?? headers.purpose ?? headers['x-purpose'] ?? headers['x-moz']),
  );
}

/** The waiting page and its forms. A crowd loads it, so like join and read it skips Nest's pipeline. */
@Injectable()
export class WaitingRoutes implements OnModuleInit {
  private readonly pages = new Allowance(MAX_PAGES_IN_FLIGHT);

  constructor(
    private readonly adapterHost: HttpAdapterHost,
    private readonly addresses: SiteAddresses,
    private readonly flow: PageFlow,
    private readonly places: PlacesService,
    private readonly renderer: PageRenderer,
  ) {}

  async onModuleInit(): Promise<void> {
    // In a scope of their own, because everywhere else a form's content type is read as JSON.
    await this.adapterHost.httpAdapter.getInstance<FastifyInstance>().register((scope, _options, done) => {
      scope.addContentTypeParser(
        'application/x-www-form-urlencoded',
        { parseAs: 'string' },
        (_request, body: string, parsed) => parsed(null, new URLSearchParams(body)),
      );
      const route = (method: 'GET' | 'POST', path: string, handle: Handler): void =>
        void scope.route<PageRoute>({
          method,
          url: `/q/:queue${path}`,
          config: { access: 'open' },
          handler: (request, reply) =>
            handle(
              new Arrival(request, reply, this.addresses.publicUrl),
              reply.header('cache-control', 'no-store'),
            ),
        });
      route('GET', '', (arrival, reply) => this.page(arrival, reply));
      // Coming to the page afresh is what joins.
      route('POST', '/join', (arrival, reply) => reply.redirect(`../${arrival.address()}`, 303));
      route('POST', '/leave', (arrival, reply) => this.leave(arrival, reply));
      route('POST', '/invite', (arrival, reply) => this.invite(arrival, reply));
      done();
    });
  }

  private async page(arrival: Arrival, reply: FastifyReply): Promise<FastifyReply> {
    const { request } = arrival;
    // The router ignores a trailing slash, but it would break the page's relative addresses.
    if (/^[^?]*\/(\?|$)/.test(request.url)) return reply.redirect(`../${arrival.address()}`, 308);
    // A browser throws a failed prefetch away, and asks again if the visitor does come.
    if (isPrefetch(request)) return reply.code(503).header('retry-after', 1).send();

    let state: PageState;
    try {
      const outcome = await this.pages.during(() => this.flow.decide(arrival));
      if ('redirect' in outcome) return reply.redirect(outcome.redirect);
      state = 'ticket' in outcome ? presentTicket(arrival, outcome) : { ...presentPage(arrival), ...outcome };
    } catch (error) {
      const refusal = asRefusal(error, reply.log);
      state = presentRefusal(arrival, refusal);
      // The cookie's marker must not stay in the address bar, from where it might be shared.
      if (arrival.offeredAtMs && arrival.cookies.key) return reply.redirect(arrival.address());
      void reply.code(ERROR_STATUS[refusal.code]);
      if (reply.statusCode >= 429) void reply.header('retry-after', state.refreshSeconds);
    }
    return this.renderer.send(reply, state, brandingOf(arrival.config));
  }

  /** Whatever happens, the page then shows how things stand. */
  private async leave(arrival: Arrival, reply: FastifyReply): Promise<FastifyReply> {
    if (this.formOf(arrival))
      await this.places.leave(arrival).catch((error: unknown) => asRefusal(error, reply.log));
    return reply.redirect(`../${arrival.address({ ticket: arrival.shownTicketId })}`, 303);
  }

  private async invite(arrival: Arrival, reply: FastifyReply): Promise<FastifyReply> {
    const form = this.formOf(arrival);
    const invite = form?.get('invite');
    if (!invite)
      throw new Refusal('unauthorized', "An invite must be posted by the visitor's own waiting page.");
    await this.places.redeem(arrival, invite, form?.get('cameWithIt') === 'true');
    return reply.code(204).send();
  }

  /** Undefined unless the form comes from this browser's own page. */
  private formOf({ request: { body }, cookies }: Arrival): URLSearchParams | undefined {
    return body instanceof URLSearchParams && cookies.isProvenBy(body.get('proof')) ? body : undefined;
  }
}
