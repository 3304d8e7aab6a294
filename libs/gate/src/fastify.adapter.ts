import { Gate } from './gate.ts';
import type { GateOptions } from './gate.options.ts';
import { type FastifyReplyLike, type Middleware, middlewareOf } from './node.exchange.ts';

/**
 * An `onRequest` hook for Fastify.
 *
 * @example
 * app.addHook('onRequest', fastifyGate({ url: 'https://queue.example', queue: 'sale' }));
 */
export function fastifyGate(options: GateOptions): Middleware<FastifyReplyLike> {
  return middlewareOf(new Gate(options));
}
