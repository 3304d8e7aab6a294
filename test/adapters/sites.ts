import 'reflect-metadata';
import { once } from 'node:events';
import type { IncomingMessage, Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { serve } from '@hono/node-server';
import { All, Controller, type INestApplication, Module, Req } from '@nestjs/common';
import { type AbstractHttpAdapter, NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import express, { type RequestHandler } from 'express';
import { fastify, type FastifyRequest, type onRequestHookHandler } from 'fastify';
import { Hono } from 'hono';
import type { GateOptions } from '#gate';
import { expressGate } from '#gate/express';
import { fastifyGate } from '#gate/fastify';
import { honoGate } from '#gate/fetch';
import { FairlineGuard } from '#gate/nest';

/** Set before the gate runs, as a session middleware would. */
export const SITE_COOKIE = 'session=own';

/** What a site answers on every path. `finished` is there at /checkout. */
export interface Seen {
  ticketId?: string;
  userId?: string;
  /** Every form in which the framework shows the headers. */
  allHeaders: unknown;
  body?: unknown;
  finished?: boolean;
}

async function seen(request: IncomingMessage, body: unknown, finish: () => Promise<boolean>) {
  const { headers, rawHeaders, headersDistinct, url } = request;
  return {
    ticketId: headers['fairline-ticket-id'],
    userId: headers['fairline-user-id'],
    allHeaders: [headers, rawHeaders, headersDistinct],
    body,
    finished: url === '/checkout' ? await finish() : undefined,
  };
}

const expressSession: RequestHandler = (_request, response, next) => {
  response.append('set-cookie', SITE_COOKIE);
  next();
};

const fastifySession: onRequestHookHandler = (_request, reply, next) => {
  reply.header('set-cookie', SITE_COOKIE);
  next();
};

async function nestSite(options: GateOptions, adapter: AbstractHttpAdapter): Promise<Server> {
  const guard = new FairlineGuard(options);
  @Controller()
  class Everything {
    @All('*')
    answer(@Req() request: FastifyRequest | express.Request) {
      return seen('raw' in request ? request.raw : request, request.body, () => guard.finish(request));
    }
  }
  @Module({ controllers: [Everything] })
  class Site {}
  const app = await NestFactory.create<INestApplication<Server>>(Site, adapter, { logger: false });
  await app.useGlobalGuards(guard).listen(0, '127.0.0.1');
  return app.getHttpServer();
}

/** The same site in each framework, listening on loopback. */
const SITES = {
  Express(options: GateOptions) {
    const gate = expressGate(options);
    return express()
      .use(expressSession, gate, express.json())
      .use(async (request, response) =>
        response.json(await seen(request, request.body, () => gate.finish(request))),
      )
      .listen(0, '127.0.0.1');
  },
  async Fastify(options: GateOptions) {
    const gate = fastifyGate(options);
    const app = fastify().addHook('onRequest', fastifySession).addHook('onRequest', gate);
    app.all('*', (request) => seen(request.raw, request.body, () => gate.finish(request)));
    await app.listen({ host: '127.0.0.1', port: 0 });
    return app.server;
  },
  'Nest on Express'(options: GateOptions) {
    return nestSite(options, new ExpressAdapter(express().use(expressSession)));
  },
  'Nest on Fastify'(options: GateOptions) {
    const adapter = new FastifyAdapter();
    adapter.getInstance().addHook('onRequest', fastifySession);
    return nestSite(options, adapter);
  },
  Hono(options: GateOptions) {
    const gate = honoGate(options);
    const app = new Hono()
      .onError((_error, c) => c.text('Failed', 500))
      .use((c, next) => {
        c.header('set-cookie', SITE_COOKIE);
        return next();
      })
      .use(gate)
      .all('*', async (c) =>
        c.json({
          ticketId: c.req.header('fairline-ticket-id'),
          userId: c.req.header('fairline-user-id'),
          allHeaders: c.req.header(),
          body: c.req.header('content-type') && (await c.req.json<unknown>()),
          finished: c.req.path === '/checkout' ? await gate.finish(c.req.raw) : undefined,
        }),
      );
    return serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 }) as Server;
  },
};

export type Framework = keyof typeof SITES;
export const FRAMEWORKS = Object.keys(SITES) as Framework[];

export async function startSite(framework: Framework, options: GateOptions) {
  const server = await SITES[framework](options);
  if (!server.listening) await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}`, stop: () => server.close().closeAllConnections() };
}
