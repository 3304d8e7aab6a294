import { Module } from '@nestjs/common';
import { GateModule } from '../gate/gate.module.ts';
import { VisitorsModule } from '../visitors/visitors.module.ts';
import { BoardPageController } from './board/board-page.controller.ts';
import { DashboardController } from './dashboard.controller.ts';
import { FilesController } from './files.controller.ts';
import { PageFiles } from './page.files.ts';
import { PageFlow } from './waiting/page.flow.ts';
import { PageRenderer } from './waiting/page.renderer.tsx';
import { PlacesService } from './waiting/places.service.ts';
import { WaitingRoutes } from './waiting/waiting.routes.ts';

@Module({
  imports: [GateModule, VisitorsModule],
  controllers: [DashboardController, BoardPageController, FilesController],
  providers: [PageFiles, PageFlow, PageRenderer, PlacesService, WaitingRoutes],
})
export class PagesModule {}
