import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiBearerAuth, ApiTags } from '@nestjs/swagger';
import { type ApiKey, type Caller, type LogPage, type NewApiKey, type Scope, SCOPES } from '#protocol';
import { QueueStore } from '#queue';
import { CalledBy } from '../access/caller.ts';
import { OpenTo } from '../access/route-access.ts';
import { EmptyDto, PageQueryDto } from '../admin/admin.dto.ts';
import { Documented } from '../openapi/documented.decorator.ts';
import { arrayOf, object, TEXT } from '../openapi/schemas.ts';
import { Field } from '../validation/field.decorator.ts';
import { NAME } from '../validation/queue-rules.ts';
import { listOf, oneOf, text } from '../validation/rules.ts';
import { KEY, LOG_PAGE } from './console.schemas.ts';

class KeyDto {
  @Field(text(1, 100), 'What the key is for, as the log will show it.', { required: true })
  name!: string;

  @Field(listOf(NAME, 1, 100), 'The queues that it opens; null is all.', { required: true, nullable: true })
  queues!: string[] | null;

  @Field(listOf(oneOf(SCOPES), 1, SCOPES.length), 'What it may do.', { required: true })
  scopes!: Scope[];
}

/** Who may do what, and who did. */
@ApiTags('Admin: keys and the log')
@ApiBearerAuth('admin')
@Controller('v1/admin')
export class AccessController {
  constructor(private readonly store: QueueStore) {}

  @Get('caller')
  @OpenTo('any-key')
  @Documented('Learn what a token is', object({ admin: { type: 'boolean' }, key: KEY }))
  caller(@CalledBy() caller: Caller): Caller {
    return caller;
  }

  @Post('keys')
  @Documented('Make a key. Its token is shown only this once', { allOf: [KEY, object({ token: TEXT })] }, 201)
  createKey(@Body() { name, queues, scopes }: KeyDto): Promise<NewApiKey> {
    return this.store.keys.create({ name, queues, scopes: [...new Set(scopes)] });
  }

  @Get('keys')
  @Documented('List the keys', object({ keys: arrayOf(KEY) }))
  async listKeys(): Promise<{ keys: ApiKey[] }> {
    return { keys: await this.store.keys.list() };
  }

  @Delete('keys/:id')
  @Documented('Revoke a key', undefined, 204)
  revokeKey(@Param('id') id: string, @Body() _body: EmptyDto): Promise<void> {
    return this.store.keys.revoke(id);
  }

  @Get('log')
  @Documented('Read the admin log, newest first', LOG_PAGE)
  log(@Query() { limit = '100', cursor }: PageQueryDto): Promise<LogPage> {
    return this.store.log.page(Number(limit), cursor);
  }
}
