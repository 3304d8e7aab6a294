import { Controller, Get, Param, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { QUEUE_NAME, Refusal } from '#protocol';
import { QueueStore } from '#queue';
import { Open } from '../access/route-access.ts';
import { PageFiles } from './page.files.ts';

const ASSET_NAME = /^[\w-]+\.\w+$/;

@ApiExcludeController()
@Controller('q')
export class PagesController {
  constructor(
    private readonly files: PageFiles,
    private readonly store: QueueStore,
  ) {}

  @Open()
  @Get('_assets/:name')
  async asset(@Param('name') name: string, @Res() reply: FastifyReply): Promise<void> {
    if (!ASSET_NAME.test(name)) throw new Refusal('not_found', 'There is no such asset.');
    await this.files.asset(reply, name);
  }

  @Open()
  @Get(':queue')
  async page(
    @Param('queue') queue: string,
    @Req() { url }: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const query = url.replace(/^[^?]*/, '');
    // The router ignores a trailing slash, but it would break the page's relative addresses.
    if (url.endsWith(`/${query}`)) await reply.redirect(`../${encodeURIComponent(queue)}${query}`, 308);
    else if (await this.mayExist(queue)) await this.files.page(reply, 'waiting');
    else await this.files.page(reply.code(404), 'unknown-queue');
  }

  /** True during an outage too: the page then retries by itself. */
  private async mayExist(queue: string): Promise<boolean> {
    if (!QUEUE_NAME.test(queue)) return false;
    try {
      if (!this.store.cachedConfig(queue)) await this.store.loadConfig(queue);
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return error.code !== 'queue_not_found';
    }
  }
}
