import { Body, Controller, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { GateVerdict, RedeemedCode } from '#protocol';
import { Open } from '../access/route-access.ts';
import { Documented } from '../openapi/documented.decorator.ts';
import { object, TEXT } from '../openapi/schemas.ts';
import { Field } from '../validation/field.decorator.ts';
import { listOf, text } from '../validation/rules.ts';
import { CredentialChecker } from './credential.checker.ts';
import { GateService } from './gate.service.ts';
import { VisitsService } from './visits.service.ts';

class CodeDto {
  @Field(text(1, 128), 'The code that the waiting page put in the address.', { required: true })
  code!: string;
}

class CredentialsDto {
  @Field(listOf(text(1, 4096), 0, 2), "The visitor's visit, pass, or both. With none, only a bypass allows.")
  credentials?: string[];
}

/** What `fairline/gate` calls from the protected site's own server. */
@ApiTags('Gate')
@Controller('v1/queues/:queue/visit')
export class VisitController {
  constructor(
    private readonly gate: GateService,
    private readonly checker: CredentialChecker,
    private readonly visits: VisitsService,
  ) {}

  @Post('redeem')
  @Open()
  @Documented("Swap a single-use code for the site's cookie", object<RedeemedCode>({ visit: TEXT }))
  async redeem(@Param('queue') queue: string, @Body() { code }: CodeDto): Promise<RedeemedCode> {
    return { visit: await this.visits.redeemCode(queue, code) };
  }

  @Post('check')
  @Open()
  @Documented(
    'Check a visit, and renew it',
    object<GateVerdict>({ allowed: { type: 'boolean' }, ticketId: TEXT, userId: TEXT }),
  )
  check(@Param('queue') queue: string, @Body() { credentials = [] }: CredentialsDto): Promise<GateVerdict> {
    return this.gate.decide(queue, credentials);
  }

  @Post('finish')
  @Open()
  @Documented('End a visit', undefined, 204)
  async finish(@Param('queue') queue: string, @Body() { credentials = [] }: CredentialsDto): Promise<void> {
    for (const credential of credentials) await this.checker.finish(queue, credential);
  }
}
