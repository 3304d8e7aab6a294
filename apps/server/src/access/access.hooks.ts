import { hash } from 'node:crypto';
import type { FastifyInstance, FastifyRequest, onRequestAsyncHookHandler } from 'fastify';
import { sameText } from '#pass';
import { type ApiKey, type Caller, Refusal } from '#protocol';
import type { QueueStore } from '#queue';
import { duringOutage } from '../flow/during-outage.ts';
import { RecentMap } from '../flow/recent-map.ts';
import { BodyAllowance } from '../overload/body-allowance.ts';
import { addressGroup } from '../visitors/address-group.ts';
import { recordChange } from './admin-log.hook.ts';
import { bearerToken } from './bearer-token.ts';
import { requireAccess } from './caller.ts';
import { GuessThrottle } from './guess-throttle.ts';
import { accessOf } from './route-access.ts';

const VISITOR_BODY_BYTES = 16 * 1024;
const ADMIN_BODY_BYTES = 2 * 1024 * 1024;

function callerFinder(adminToken: string, store: QueueStore): (request: FastifyRequest) => Promise<Caller> {
  const adminHash = hash('sha256', adminToken);
  const throttle = new GuessThrottle();
  const lastSeen = new RecentMap<ApiKey | null>(1000);
  return async (request) => {
    const token = bearerToken(request.headers);
    const tokenHash = hash('sha256', token);
    const caller = await throttle.attempt<Caller>(addressGroup(request.ip ?? ''), tokenHash, async () => {
      if (sameText(adminHash, tokenHash)) return { admin: true };
      const known = lastSeen.get(tokenHash);
      const { outlastsRedis } = request.routeOptions.config;
      const key = await store.keys.find(token).catch(
        duringOutage((outage) => {
          if (known && outlastsRedis) return known;
          throw outage;
        }),
      );
      if (key ? outlastsRedis : known) lastSeen.set(tokenHash, key ?? null);
      return key && { admin: false, key };
    });
    if (caller) return caller;
    throw new Refusal(
      'unauthorized',
      'The token is neither the admin token (FAIRLINE_ADMIN_TOKEN) nor a key in use.',
    );
  };
}

/** Closes every route that is not marked open, whoever registers it, before any body is read. */
export function guardRoutes(fastify: FastifyInstance, adminToken: string, store: QueueStore): void {
  const callerOf = callerFinder(adminToken, store);
  const bodies = new BodyAllowance();
  fastify.addHook('onRoute', (route) => {
    const access = accessOf(route);
    route.bodyLimit = access === 'open' ? VISITOR_BODY_BYTES : ADMIN_BODY_BYTES;
    if (access === 'open') return;
    const guard: onRequestAsyncHookHandler = async (request, reply) => {
      request.caller = await callerOf(request);
      requireAccess(request.caller, access, (request.params as { queue?: string }).queue);
      bodies.reserve(request, reply);
      void reply.header('cache-control', 'no-store');
    };
    route.onRequest = [guard, route.onRequest ?? []].flat();
    if (route.method !== 'GET' && route.method !== 'HEAD') route.onSend = recordChange(store, route);
  });
}
