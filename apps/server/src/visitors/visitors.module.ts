import { Module } from '@nestjs/common';
import { AdmissionModule } from '../admission/admission.module.ts';
import { HolderService } from './holder.service.ts';
import { HotRoutes } from './hot.routes.ts';
import { JoinService } from './join.service.ts';
import { SummaryService } from './summary.service.ts';
import { VisitorsController } from './visitors.controller.ts';

@Module({
  imports: [AdmissionModule],
  controllers: [VisitorsController],
  providers: [HolderService, JoinService, SummaryService, HotRoutes],
  exports: [HolderService, JoinService, SummaryService],
})
export class VisitorsModule {}
