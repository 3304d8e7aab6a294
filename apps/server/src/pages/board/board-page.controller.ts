import { Controller, Get, Param, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { renderToString } from 'preact-render-to-string';
import { Refusal } from '#protocol';
import { QueueStore } from '#queue';
import { Open } from '../../access/route-access.ts';
import { brandingOf } from '../branding.ts';
import { languageOf } from '../language.ts';
import { PageFiles } from '../page.files.ts';
import { boardPage } from './board.page.tsx';

@ApiExcludeController()
@Controller('q')
export class BoardPageController {
  constructor(
    private readonly files: PageFiles,
    private readonly store: QueueStore,
  ) {}

  @Open()
  @Get(':queue/board')
  async page(
    @Param('queue') queue: string,
    @Req() { url, headers }: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const config = await this.store.loadConfig(queue);
    if (!config.settings.publicBoard)
      throw new Refusal('not_found', 'This queue has no public board: publicBoard is off.');
    const { pathname, search, searchParams } = new URL(url, 'http://fairline.invalid');
    // The router ignores a trailing slash, but it would break the page's relative addresses.
    if (pathname.endsWith('/')) return void (await reply.redirect(`../board${search}`, 308));

    const page = boardPage({
      queue,
      title: config.settings.title,
      language: languageOf(searchParams.get('lang'), headers['accept-language']),
      script: this.files.entry('src/board/main.ts'),
      icon: this.files.entry('src/icon.svg'),
    });
    await reply
      .headers({
        'content-type': 'text/html; charset=utf-8',
        'cache-control': 'no-store',
        'content-security-policy': `${brandingOf(undefined).policy}; form-action 'none'`,
        'x-content-type-options': 'nosniff',
        'x-robots-tag': 'noindex',
      })
      .send(`<!doctype html>${renderToString(page)}`);
  }
}
