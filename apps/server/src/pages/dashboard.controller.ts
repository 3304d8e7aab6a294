import { Controller, Get, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Open } from '../access/route-access.ts';
import { PageFiles } from './page.files.ts';

const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'cache-control': 'no-cache',
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'x-robots-tag': 'noindex',
};

/** The dashboard's page holds no data, so it is open: all that it shows comes from the admin API. */
@ApiExcludeController()
@Controller('admin')
export class DashboardController {
  constructor(private readonly files: PageFiles) {}

  @Open()
  @Get()
  async page(@Req() { url }: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    // Addresses are relative, so that a proxy can mount Fairline under a path.
    if (/^[^?]*\/(\?|$)/.test(url)) return reply.redirect('../admin', 302);
    const { file, css = [] } = this.files.entry('src/admin/dashboard.tsx');
    await reply.headers(HEADERS).send(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Fairline</title>
<link rel="icon" href="q/${this.files.entry('src/icon.svg').file}">
${css.map((href) => `<link rel="stylesheet" href="q/${href}">`).join('')}
<script type="module" src="q/${file}"></script>
<body><noscript>The dashboard needs JavaScript.</noscript></body>
</html>`);
  }
}
