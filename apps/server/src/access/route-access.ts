import { RouteConfig } from '@nestjs/platform-fastify';
import type { RouteOptions } from 'fastify';
import type { Caller, Scope } from '#protocol';

/** Who may call a route besides the admin: everyone, any key, or keys with a scope. */
export type Access = 'admin' | 'open' | 'any-key' | Scope;

declare module 'fastify' {
  interface FastifyContextConfig {
    access?: Access;
    /** While Redis is down, the route takes the keys that worked on it last. */
    outlastsRedis?: boolean;
  }
  interface FastifyRequest {
    /** Set on every route that is not open. */
    caller: Caller;
  }
}

/** Opens a Nest route to everyone. A plain Fastify route says `config: { access: 'open' }`. */
export function Open(): MethodDecorator {
  return RouteConfig({ access: 'open' });
}

/** Lets keys with this scope, for the queue in the path, call a route. */
export function OpenTo(access: Scope | 'any-key'): MethodDecorator {
  return RouteConfig({ access });
}

/** Routes that a library registers, which cannot be marked. */
const OPEN_LIBRARY_ROUTES = /^\/(docs|openapi\.json)(\/|$)/;

/** A route that says nothing is the admin's alone. */
export function accessOf({ url, config }: Pick<RouteOptions, 'url' | 'config'>): Access {
  return config?.access ?? (OPEN_LIBRARY_ROUTES.test(url) ? 'open' : 'admin');
}
