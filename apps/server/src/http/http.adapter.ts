import { FastifyAdapter } from '@nestjs/platform-fastify';
import { fastify, type FastifyBaseLogger } from 'fastify';
import type { QueueStore } from '#queue';
import { guardRoutes } from '../access/access.hooks.ts';
import type { ServerConfig } from '../config/server-config.ts';
import { timeRoutes } from '../metrics/request-meters.ts';
import { BoundedServer } from '../overload/bounded-server.ts';
import type { LoadGauge } from '../overload/load-gauge.ts';
import { parseJsonBodies } from './json-body.ts';
import { sendProblem } from './problem.filter.ts';

/** Fastify as Fairline sets it up, in place of Nest's instance and the hooks that it runs on every request. */
export class HttpAdapter extends FastifyAdapter {
  constructor({ trustProxy, adminToken, limits, logger }: ServerConfig, store: QueueStore, gauge: LoadGauge) {
    super({ skipMiddie: true });
    const instance = fastify({
      trustProxy: [...trustProxy],
      serverFactory: (serve) => new BoundedServer(serve, gauge, limits, logger),
      return503OnClosing: false,
      // Requests are not logged, so they share one logger and nothing is built for each.
      childLoggerFactory: (): FastifyBaseLogger => logger,
      disableRequestLogging: true,
      // A name of any length must reach its route, which can say what is wrong with it.
      routerOptions: { ignoreTrailingSlash: true, maxParamLength: 16_384 },
      frameworkErrors: (error, _request, reply) => sendProblem(reply, error),
    });
    // Fastify answers a malformed request without "Connection: close" and hangs up, so a proxy would reuse the
    // connection and fail the next visitor. Node's own answer has the header.
    instance.server.removeAllListeners('clientError');
    guardRoutes(instance, adminToken, store);
    timeRoutes(instance);
    parseJsonBodies(instance);
    instance.setErrorHandler((error, _request, reply) => sendProblem(reply, error));
    this.setInstance(instance);
  }

  /** Nest would set its own only after some routes had taken Fastify's default. */
  override setErrorHandler(): FastifyAdapter['instance'] {
    return this.instance;
  }
}
