import { type DynamicModule, Module } from '@nestjs/common';
import { PassSigner, TokenSigner } from '#pass';
import { QueueStore } from '#queue';
import { AdminModule } from './admin/admin.module.ts';
import { EstimatesService } from './admission/estimates.service.ts';
import { SERVER_CONFIG, type ServerConfig } from './config/server-config.ts';
import { ConsoleModule } from './console/console.module.ts';
import { GateModule } from './gate/gate.module.ts';
import { HealthController } from './health/health.controller.ts';
import { LiveModule } from './live/live.module.ts';
import { MetricsModule } from './metrics/metrics.module.ts';
import { LoadGauge } from './overload/load-gauge.ts';
import { PagesModule } from './pages/pages.module.ts';
import { TicketPresenter } from './tickets/ticket.presenter.ts';
import { UpkeepService } from './upkeep/upkeep.service.ts';
import { VisitorsModule } from './visitors/visitors.module.ts';

@Module({
  imports: [VisitorsModule, LiveModule, AdminModule, ConsoleModule, GateModule, MetricsModule, PagesModule],
  controllers: [HealthController],
  providers: [UpkeepService],
})
export class AppModule {
  static with(config: ServerConfig, store: QueueStore, gauge: LoadGauge): DynamicModule {
    const shared = [
      { provide: SERVER_CONFIG, useValue: config },
      { provide: QueueStore, useValue: store },
      { provide: LoadGauge, useValue: gauge },
      { provide: TokenSigner, useValue: new TokenSigner(config.secrets) },
      { provide: PassSigner, useValue: new PassSigner(config.secrets) },
      EstimatesService,
      TicketPresenter,
    ];
    return { module: AppModule, global: true, providers: shared, exports: shared };
  }
}
