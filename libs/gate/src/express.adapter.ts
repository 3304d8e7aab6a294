import type { ServerResponse } from 'node:http';
import { Gate } from './gate.ts';
import type { GateOptions } from './gate.options.ts';
import { type Middleware, middlewareOf } from './node.exchange.ts';

/**
 * Middleware for Express, which also works with plain `node:http`.
 *
 * @example
 * app.use(expressGate({ url: 'https://queue.example', queue: 'sale' }));
 */
export function expressGate(options: GateOptions): Middleware<ServerResponse> {
  return middlewareOf(new Gate(options));
}
