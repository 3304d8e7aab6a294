import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiBearerAuth, ApiTags } from '@nestjs/swagger';
import { type History, HISTORY_RANGES, type HistoryRange, type QueueActivity } from '#protocol';
import { QueueStore } from '#queue';
import { OpenTo } from '../access/route-access.ts';
import { EstimatesService } from '../admission/estimates.service.ts';
import { Documented } from '../openapi/documented.decorator.ts';
import { presentQueue, presentSummary } from '../tickets/queue.presenter.ts';
import { Field } from '../validation/field.decorator.ts';
import { oneOf } from '../validation/rules.ts';
import { ACTIVITY, HISTORY } from './console.schemas.ts';

class HistoryQueryDto {
  @Field(oneOf(HISTORY_RANGES), 'The last hour by default.')
  range?: HistoryRange;
}

@ApiTags('Admin: queues')
@ApiBearerAuth('admin')
@Controller('v1/admin/queues/:queue')
export class ActivityController {
  constructor(
    private readonly store: QueueStore,
    private readonly estimates: EstimatesService,
  ) {}

  @Get('activity')
  @OpenTo('read')
  @Documented('Read a queue with its flow in the last minute', ACTIVITY)
  async activity(@Param('queue') queue: string): Promise<QueueActivity> {
    const [status, flow] = await Promise.all([
      this.store.queues.status(queue),
      this.store.history.perMinute(queue),
    ]);
    const { config, counts } = status;
    const lastLane = config.settings.lanes.at(-1) as string;
    return {
      ...presentQueue(status),
      joinsPerMinute: flow.joined,
      admissionsPerMinute: flow.admitted,
      newestWaitSeconds: counts.waiting && this.estimates.etaSeconds(config, lastLane, counts.waiting),
      opensInSeconds: presentSummary(status, counts.waiting).opensInSeconds,
    };
  }

  @Get('history')
  @OpenTo('read')
  @Documented('Read depth, flow and waits over the last hour or day', HISTORY)
  history(@Param('queue') queue: string, @Query() { range = 'hour' }: HistoryQueryDto): Promise<History> {
    return this.store.history.range(queue, range);
  }
}
