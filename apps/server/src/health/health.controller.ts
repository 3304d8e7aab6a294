import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { QueueStore } from '#queue';
import { Open } from '../access/route-access.ts';
import { Documented } from '../openapi/documented.decorator.ts';
import { object } from '../openapi/schemas.ts';
import { LoadGauge, STOPPING } from '../overload/load-gauge.ts';

const HEALTHY = { status: 'ok' } as const;
const HEALTH = object({ status: { type: 'string', enum: [HEALTHY.status] } });

@ApiTags('Health')
@Controller()
export class HealthController {
  constructor(
    private readonly store: QueueStore,
    private readonly gauge: LoadGauge,
  ) {}

  @Get('healthz')
  @Open()
  @Documented('The process is alive', HEALTH)
  alive(): typeof HEALTHY {
    return HEALTHY;
  }

  @Get('readyz')
  @Open()
  @Documented('The process can reach Redis, and is not stopping', HEALTH)
  async ready(): Promise<typeof HEALTHY> {
    if (this.gauge.stopping) throw STOPPING;
    await this.store.ping();
    return HEALTHY;
  }
}
