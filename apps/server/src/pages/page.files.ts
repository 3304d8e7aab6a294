import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';

/** Vite's output, seen from this file's place in dist. */
const WEB_ROOT = fileURLToPath(new URL('../../../web', import.meta.url));
const YEAR_MS = 365 * 24 * 3600 * 1000;

const FILE_HEADERS = { vary: 'Accept-Encoding', 'x-content-type-options': 'nosniff' };
const PAGE_HEADERS = {
  ...FILE_HEADERS,
  // A page names its assets by hash, so a stale one would outlive them at an upgrade.
  'cache-control': 'no-cache',
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'referrer-policy': 'no-referrer',
};

/** Sends the built pages and their assets. */
@Injectable()
export class PageFiles implements OnModuleInit {
  constructor(private readonly host: HttpAdapterHost<FastifyAdapter>) {}

  async onModuleInit(): Promise<void> {
    // npm gives every packed file one fixed date, so validators made from it would survive an upgrade.
    await this.host.httpAdapter.getInstance().register(fastifyStatic, {
      root: WEB_ROOT,
      serve: false,
      preCompressed: true,
      etag: false,
      lastModified: false,
      acceptRanges: false,
    });
  }

  async page(reply: FastifyReply, name: 'waiting' | 'unknown-queue'): Promise<void> {
    await reply.headers(PAGE_HEADERS).sendFile(`${name}.html`, { cacheControl: false });
  }

  async asset(reply: FastifyReply, name: string): Promise<void> {
    await reply.headers(FILE_HEADERS).sendFile(`_assets/${name}`, { maxAge: YEAR_MS, immutable: true });
  }
}
