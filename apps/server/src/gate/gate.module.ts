import { Module } from '@nestjs/common';
import { CredentialChecker } from './credential.checker.ts';
import { GateRoutes } from './gate.routes.ts';
import { GateService } from './gate.service.ts';
import { SiteAddresses } from './site-addresses.ts';
import { VisitController } from './visit.controller.ts';
import { VisitsService } from './visits.service.ts';

@Module({
  controllers: [VisitController],
  providers: [CredentialChecker, GateService, GateRoutes, SiteAddresses, VisitsService],
  exports: [GateService, SiteAddresses, VisitsService],
})
export class GateModule {}
