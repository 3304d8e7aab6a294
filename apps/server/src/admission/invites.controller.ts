import { Body, Controller, Get, Param, Post } from '@nestjs/common';
import { ApiBearerAuth, ApiTags } from '@nestjs/swagger';
import { LONGEST_INVITE_SECONDS } from '#pass';
import { OpenTo } from '../access/route-access.ts';
import { Documented } from '../openapi/documented.decorator.ts';
import { arrayOf, object, TEXT } from '../openapi/schemas.ts';
import { Field } from '../validation/field.decorator.ts';
import { visitorList } from '../validation/queue-rules.ts';
import { wholeNumber } from '../validation/rules.ts';
import { type Invitee, InvitesService } from './invites.service.ts';

class InvitesDto {
  @Field(visitorList(['userId']), 'Whom to invite.', { required: true })
  visitors!: Invitee[];

  @Field(wholeNumber(1, LONGEST_INVITE_SECONDS), 'How long the invites last; 3,600 by default.')
  ttlSeconds?: number;
}

@ApiTags('Admin: invites')
@ApiBearerAuth('admin')
@Controller('v1/admin/queues/:queue')
export class InvitesController {
  constructor(private readonly invites: InvitesService) {}

  @Post('invites')
  @OpenTo('join')
  @Documented('Sign invites', object({ invites: arrayOf(object({ userId: TEXT, invite: TEXT })) }))
  async issue(
    @Param('queue') queue: string,
    @Body() { visitors, ttlSeconds = 3600 }: InvitesDto,
  ): Promise<{ invites: { userId: string; invite: string }[] }> {
    return { invites: await this.invites.issue(queue, visitors, ttlSeconds) };
  }

  @Get('invite-key')
  @Documented(
    'Read the key with which a site can sign invites itself',
    object({ key: TEXT, algorithm: TEXT }),
  )
  async key(@Param('queue') queue: string): Promise<{ key: string; algorithm: 'HS256' }> {
    return { key: await this.invites.signingKey(queue), algorithm: 'HS256' };
  }
}
