import { Controller, Get, Header } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { PassSigner } from '#pass';
import { Open } from '../access/route-access.ts';
import { Documented } from '../openapi/documented.decorator.ts';
import { arrayOf, object } from '../openapi/schemas.ts';

@ApiTags('Visitors')
@Controller('.well-known')
export class JwksController {
  constructor(private readonly passes: PassSigner) {}

  @Get('jwks.json')
  @Open()
  @Header('access-control-allow-origin', '*')
  @Header('cache-control', 'max-age=60')
  @Documented('The keys that verify passes', object({ keys: arrayOf({ type: 'object' }) }))
  keys(): PassSigner['jwks'] {
    return this.passes.jwks;
  }
}
