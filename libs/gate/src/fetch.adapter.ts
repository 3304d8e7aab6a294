import { Gate, type GateRequest } from './gate.ts';
import type { GateOptions } from './gate.options.ts';
import { visitorHeaders } from './visitor.headers.ts';

interface Finishing {
  /** Ends the request's visit and frees its slot. False if it has none, or if Fairline could not be told. */
  finish: (request: Request) => Promise<boolean>;
}

/** `next` gets the request's headers as the site must see them. */
export type FetchGate = Finishing &
  (<Result>(
    request: Request,
    next: (headers: Headers) => Result | Promise<Result>,
  ) => Promise<Result | Response>);

/** The part of Hono's context that is used. */
interface HonoContext {
  req: { raw: Request };
  newResponse(body: ReadableStream | null, init: Response): Response;
}

export type HonoGate = Finishing &
  ((context: HonoContext, next: () => Promise<void>) => Promise<Response | void>);

function gateRequestOf({ method, url, headers }: Request): GateRequest {
  const { origin, href } = new URL(url);
  return {
    method,
    origin,
    target: href.slice(origin.length),
    header: (name) => headers.get(name) ?? undefined,
  };
}

/**
 * Middleware for Next.js, and for any server that turns a `Request` into a `Response`.
 *
 * @example
 * const gate = fetchGate({ url: 'https://queue.example', queue: 'sale' });
 * export const proxy = (request) => gate(request, (headers) => NextResponse.next({ request: { headers } }));
 */
export function fetchGate(options: GateOptions): FetchGate {
  const gate = new Gate(options);
  const middleware = async <Result>(
    request: Request,
    next: (headers: Headers) => Result | Promise<Result>,
  ): Promise<Result | Response> => {
    const decision = await gate.decide(gateRequestOf(request));
    if (!decision.allowed) return new Response(decision.reply.body || null, decision.reply);
    const headers = new Headers(request.headers);
    for (const [name, value] of visitorHeaders(decision.visitor)) {
      if (value) headers.set(name, value);
      else headers.delete(name);
    }
    return next(headers);
  };
  return Object.assign(middleware, { finish: (request: Request) => gate.finish(gateRequestOf(request)) });
}

/**
 * Middleware for Hono.
 *
 * @example
 * app.use(honoGate({ url: 'https://queue.example', queue: 'sale' }));
 */
export function honoGate(options: GateOptions): HonoGate {
  const gate = fetchGate(options);
  const middleware = async (context: HonoContext, next: () => Promise<void>): Promise<Response | void> => {
    const refusal = await gate(context.req.raw, (headers) => {
      context.req.raw = new Request(context.req.raw, { headers });
      return undefined;
    });
    // A response made by the context keeps the headers that earlier middleware has set.
    return refusal ? context.newResponse(refusal.body, refusal) : next();
  };
  return Object.assign(middleware, { finish: gate.finish });
}
