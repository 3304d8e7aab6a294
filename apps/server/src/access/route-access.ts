import { RouteConfig } from '@nestjs/platform-fastify';
import type { RouteOptions } from 'fastify';

/** A route that says nothing is the admin's. */
export type Access = 'admin' | 'open';

declare module 'fastify' {
  interface FastifyContextConfig {
    access?: Access;
  }
}

/** Opens a Nest route to everyone. A plain Fastify route says `config: { access: 'open' }`. */
export function Open(): MethodDecorator {
  return RouteConfig({ access: 'open' });
}

/** Routes that a library registers, which cannot be marked. */
const OPEN_LIBRARY_ROUTES = /^\/(docs|openapi\.json)(\/|$)/;

export function accessOf({ url, config }: Pick<RouteOptions, 'url' | 'config'>): Access {
  return config?.access ?? (OPEN_LIBRARY_ROUTES.test(url) ? 'open' : 'admin');
}
