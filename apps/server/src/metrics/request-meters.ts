import type { FastifyInstance, onResponseHookHandler } from 'fastify';
import { ERROR_STATUS, type ErrorCode } from '#protocol';
import { accessOf } from '../access/route-access.ts';
import { PlainHistogram } from './plain-histogram.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** For a route so hot that it cannot afford a hook, and observes `requestSeconds` itself. */
    timesItself?: boolean;
  }
}

export const DELAY_LIMITS_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];

/** How long this process took to answer, by kind of route. */
export const requestSeconds = {
  join: new PlainHistogram(DELAY_LIMITS_SECONDS),
  read: new PlainHistogram(DELAY_LIMITS_SECONDS),
  gate: new PlainHistogram(DELAY_LIMITS_SECONDS),
  admin: new PlainHistogram(DELAY_LIMITS_SECONDS),
  other: new PlainHistogram(DELAY_LIMITS_SECONDS),
};

/** The errors that this process has answered with. */
export const problemCounts = Object.fromEntries(Object.keys(ERROR_STATUS).map((code) => [code, 0])) as Record<
  ErrorCode,
  number
>;

export function timeRoutes(fastify: FastifyInstance): void {
  fastify.addHook('onRoute', (route) => {
    if (route.config?.timesItself) return;
    const histogram = requestSeconds[accessOf(route) === 'open' ? 'other' : 'admin'];
    const observe: onResponseHookHandler = (_request, reply, done) => {
      histogram.observe(reply.elapsedTime / 1000);
      done();
    };
    route.onResponse = [observe, route.onResponse ?? []].flat();
  });
}
