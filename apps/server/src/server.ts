import 'reflect-metadata';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { QueueStore } from '#queue';
import { AppModule } from './app.module.ts';
import type { ServerConfig } from './config/server-config.ts';
import { HttpAdapter } from './http/http.adapter.ts';
import { ProblemFilter } from './http/problem.filter.ts';
import { SocketAdapter } from './live/socket.adapter.ts';
import { serveOpenApi } from './openapi/openapi.document.ts';
import type { BoundedServer } from './overload/bounded-server.ts';
import { LoadGauge } from './overload/load-gauge.ts';
import { BodyPipe } from './validation/body.pipe.ts';

export interface RunningServer {
  port: number;
  /** Fails readiness, closes sockets, finishes what is in flight, then lets go of Redis. */
  close(): Promise<void>;
}

/** Rejects if Redis cannot be reached or the port cannot be had. */
export async function startServer(config: ServerConfig): Promise<RunningServer> {
  const store = await QueueStore.open({
    address: config.redis,
    replicaAcks: config.replicaAcks,
    log: config.logger,
  });
  const gauge = new LoadGauge();
  const app = await NestFactory.create<NestFastifyApplication>(
    AppModule.with(config, store, gauge),
    new HttpAdapter(config, store, gauge),
    {
      logger: false,
      bodyParser: false,
      abortOnError: false,
    },
  );
  app.useGlobalPipes(new BodyPipe());
  app.useGlobalFilters(new ProblemFilter());
  const sockets = new SocketAdapter(app, config.limits);
  app.useWebSocketAdapter(sockets);
  serveOpenApi(app);

  const close = async (): Promise<void> => {
    const server = app.getHttpServer() as BoundedServer;
    // A kept-alive connection that falls idle after the close began would otherwise hold it up.
    const closer = setInterval(() => server.closeUnused(), 50);
    await app.close().finally(() => clearInterval(closer));
    store.close();
  };
  try {
    await app.listen({ host: config.host, port: config.port, backlog: 8192 });
  } catch (error) {
    await close();
    throw error;
  }
  return {
    port: (app.getHttpServer().address() as AddressInfo).port,
    async close() {
      gauge.stop();
      await Promise.all([sockets.disperse(), sleep(config.limits.stopDelayMs)]);
      await close();
    },
  };
}
