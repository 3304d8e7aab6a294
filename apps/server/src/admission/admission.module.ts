import { Module } from '@nestjs/common';
import { InvitesController } from './invites.controller.ts';
import { InvitesService } from './invites.service.ts';
import { JwksController } from './jwks.controller.ts';

@Module({
  controllers: [InvitesController, JwksController],
  providers: [InvitesService],
  exports: [InvitesService],
})
export class AdmissionModule {}
