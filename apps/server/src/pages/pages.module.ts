import { Module } from '@nestjs/common';
import { PageFiles } from './page.files.ts';
import { PagesController } from './pages.controller.ts';

@Module({ controllers: [PagesController], providers: [PageFiles] })
export class PagesModule {}
