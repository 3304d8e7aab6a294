import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import { Refusal } from '#protocol';

/** Vite's output, seen from this file's place in dist. */
const WEB_ROOT = fileURLToPath(new URL('../../../web', import.meta.url));
const YEAR_MS = 365 * 24 * 3600 * 1000;
const ASSET_NAME = /^[\w-]+\.\w+$/;
const FILE_HEADERS = { vary: 'Accept-Encoding', 'x-content-type-options': 'nosniff' };

/** Addresses relative to /q/. */
export interface BuiltEntry {
  file: string;
  css?: string[];
}

function readManifest(name: string): Record<string, BuiltEntry> {
  return JSON.parse(readFileSync(join(WEB_ROOT, name), 'utf8')) as Record<string, BuiltEntry>;
}

/** Finds and sends what Vite built. */
@Injectable()
export class PageFiles implements OnModuleInit {
  private readonly manifest = { ...readManifest('manifest.json'), ...readManifest('dashboard.json') };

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

  /** `source` is a path below apps/web. */
  entry(source: string): BuiltEntry {
    const entry = this.manifest[source];
    if (!entry) throw new Error(`The build of apps/web has no entry ${source}.`);
    return entry;
  }

  async asset(reply: FastifyReply, name: string): Promise<void> {
    if (!ASSET_NAME.test(name)) throw new Refusal('not_found', 'There is no such asset.');
    await reply.headers(FILE_HEADERS).sendFile(`_assets/${name}`, { maxAge: YEAR_MS, immutable: true });
  }
}
