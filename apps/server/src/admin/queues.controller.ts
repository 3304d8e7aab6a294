import { Body, Controller, Delete, Get, Param, Patch, Put, Query, Res } from '@nestjs/common';
import { ApiBearerAuth, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Caller, Queue } from '#protocol';
import { CalledBy, covers } from '../access/caller.ts';
import { OpenTo } from '../access/route-access.ts';
import { Documented } from '../openapi/documented.decorator.ts';
import { arrayOf, object, ref } from '../openapi/schemas.ts';
import { DeleteQueryDto, EmptyDto } from './admin.dto.ts';
import { QueuesService } from './queues.service.ts';
import { SettingsDto } from './settings.dto.ts';

@ApiTags('Admin: queues')
@ApiBearerAuth('admin')
@Controller('v1/admin/queues')
export class QueuesController {
  constructor(private readonly queues: QueuesService) {}

  @Get()
  @OpenTo('read')
  @Documented('List the queues', object({ queues: arrayOf(ref('Queue')) }))
  async list(@CalledBy() caller: Caller): Promise<{ queues: Queue[] }> {
    return { queues: (await this.queues.list()).filter(({ name }) => covers(caller, name)) };
  }

  @Put(':queue')
  @Documented('Create a queue; 200 if it exists with these same settings', ref('Queue'), 201)
  async create(
    @Param('queue') name: string,
    @Body() settings: SettingsDto,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Queue> {
    const { created, queue } = await this.queues.create(name, settings);
    reply.code(created ? 201 : 200);
    return queue;
  }

  @Patch(':queue')
  @Documented('Change some settings', ref('Queue'))
  update(@Param('queue') name: string, @Body() changes: SettingsDto): Promise<Queue> {
    return this.queues.update(name, changes);
  }

  @Get(':queue')
  @OpenTo('read')
  @Documented("Read a queue's settings and exact counts", ref('Queue'))
  get(@Param('queue') name: string): Promise<Queue> {
    return this.queues.get(name);
  }

  @Delete(':queue')
  @Documented('Delete a queue', undefined, 204)
  delete(
    @Param('queue') name: string,
    @Query() { force }: DeleteQueryDto,
    @Body() _body: EmptyDto,
  ): Promise<void> {
    return this.queues.delete(name, force === 'true');
  }
}
