import { Module } from '@nestjs/common';
import { LiveModule } from '../live/live.module.ts';
import { MetricsController } from './metrics.controller.ts';
import { ProcessMetrics } from './process-metrics.ts';

@Module({ imports: [LiveModule], controllers: [MetricsController], providers: [ProcessMetrics] })
export class MetricsModule {}
