import { Controller, Get, Param, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '#protocol';
import { QueueStore } from '#queue';
import { Open } from '../access/route-access.ts';
import { brandingOf } from './branding.ts';
import { PageFiles } from './page.files.ts';

@ApiExcludeController()
@Controller('q')
export class FilesController {
  constructor(
    private readonly files: PageFiles,
    private readonly store: QueueStore,
  ) {}

  @Open()
  @Get('_assets/:name')
  asset(@Param('name') name: string, @Res() reply: FastifyReply): Promise<void> {
    return this.files.asset(reply, name);
  }

  @Open()
  @Get(':queue/logo')
  async logo(
    @Param('queue') queue: string,
    @Req() { query: { v: version } }: FastifyRequest<{ Querystring: { v?: string } }>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    let { logo } = brandingOf(this.store.cachedConfig(queue));
    if (!logo || logo.version !== version) ({ logo } = brandingOf(await this.store.loadConfig(queue)));
    if (!logo) throw new Refusal('not_found', `Queue "${queue}" has no logo.`);
    await reply
      .headers({
        'content-type': logo.type,
        'cache-control': logo.version === version ? 'public, max-age=31536000, immutable' : 'no-cache',
        // An SVG opened by itself is a document, which must not run scripts on the site's origin.
        'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
        'x-content-type-options': 'nosniff',
      })
      .send(logo.bytes);
  }
}
