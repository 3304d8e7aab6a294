import { Controller, Get, Res } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBearerAuth, ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Registry } from 'prom-client';
import type { Caller } from '#protocol';
import { QueueStore } from '#queue';
import { CalledBy, covers } from '../access/caller.ts';
import { PROBLEM_RESPONSE } from '../openapi/schemas.ts';
import { ProcessMetrics } from './process-metrics.ts';
import { queueMetrics } from './queue-metrics.ts';

@ApiTags('Admin: metrics')
@ApiBearerAuth('admin')
@Controller('metrics')
export class MetricsController {
  constructor(
    private readonly store: QueueStore,
    private readonly own: ProcessMetrics,
  ) {}

  @Get()
  @RouteConfig({ access: 'read', outlastsRedis: true })
  @ApiOperation({ summary: "Read the metrics in Prometheus's text format" })
  @ApiResponse({
    status: 200,
    description: 'Success',
    content: { 'text/plain': { schema: { type: 'string' } } },
  })
  @ApiResponse({ status: 'default', ...PROBLEM_RESPONSE })
  async scrape(@CalledBy() caller: Caller, @Res({ passthrough: true }) reply: FastifyReply): Promise<string> {
    const shared = await queueMetrics(this.store, (queue) => covers(caller, queue));
    void reply.type(shared.contentType);
    return Registry.merge([shared, await this.own.ofAllWorkers()]).metrics();
  }
}
