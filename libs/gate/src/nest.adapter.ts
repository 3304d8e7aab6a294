import { Gate } from './gate.ts';
import type { GateOptions } from './gate.options.ts';
import { type Finishing, gateRequestOf, letIn, type NodeReply, type NodeRequest } from './node.exchange.ts';

/** The part of Nest's `ExecutionContext` that is used, so that the guard fits the site's own copy of Nest. */
interface Context {
  getType(): string;
  switchToHttp(): { getRequest<T>(): T; getResponse<T>(): T };
}

/**
 * A NestJS guard, for the Express and Fastify platforms.
 *
 * @example
 * app.useGlobalGuards(new FairlineGuard({ url: 'https://queue.example', queue: 'sale' }));
 */
export class FairlineGuard implements Finishing {
  private readonly gate: Gate;

  constructor(options: GateOptions) {
    this.gate = new Gate(options);
  }

  async canActivate(context: Context): Promise<boolean> {
    if (context.getType() !== 'http')
      throw new TypeError(
        `fairline/gate: FairlineGuard guards HTTP routes, not ${context.getType()} handlers.`,
      );
    const http = context.switchToHttp();
    if (await letIn(this.gate, http.getRequest<NodeRequest>(), http.getResponse<NodeReply>())) return true;
    // The reply is sent. Any result would make the site's exception filters send a second one.
    return new Promise<never>(() => undefined);
  }

  finish(request: NodeRequest): Promise<boolean> {
    return this.gate.finish(gateRequestOf(request));
  }
}
