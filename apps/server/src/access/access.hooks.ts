import { hash, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance, onRequestHookHandler } from 'fastify';
import { Refusal } from '#protocol';
import { bearerToken } from './bearer-token.ts';
import { accessOf } from './route-access.ts';

export const VISITOR_BODY_BYTES = 16 * 1024;
export const ADMIN_BODY_BYTES = 2 * 1024 * 1024;

function adminOnly(adminToken: string): onRequestHookHandler {
  const expected = hash('sha256', adminToken, 'buffer');
  return (request, reply, done) => {
    if (!timingSafeEqual(expected, hash('sha256', bearerToken(request.headers), 'buffer'))) {
      throw new Refusal('unauthorized', 'The token is not the admin token (FAIRLINE_ADMIN_TOKEN).');
    }
    reply.header('cache-control', 'no-store');
    done();
  };
}

/** Closes every route that is not marked open, whoever registers it, before any body is read. */
export function guardRoutes(fastify: FastifyInstance, adminToken: string): void {
  const guard = adminOnly(adminToken);
  fastify.addHook('onRoute', (route) => {
    const closed = accessOf(route) === 'admin';
    route.bodyLimit = closed ? ADMIN_BODY_BYTES : VISITOR_BODY_BYTES;
    if (closed) route.onRequest = [guard, route.onRequest ?? []].flat();
  });
}
