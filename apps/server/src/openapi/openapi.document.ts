import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { HOT_PATHS } from './hot-paths.ts';
import { SCHEMAS } from './schemas.ts';

function describeApi(app: INestApplication): OpenAPIObject {
  const base = new DocumentBuilder()
    .setTitle('Fairline')
    .setDescription('A virtual waiting room with exact ranks.')
    .setVersion('1')
    .addSecurity('token', { type: 'http', scheme: 'bearer', description: "A ticket's token" })
    .addSecurity('admin', { type: 'http', scheme: 'bearer', description: 'FAIRLINE_ADMIN_TOKEN' })
    .build();
  const document = SwaggerModule.createDocument(app, base, {
    operationIdFactory: (controller, method) => `${controller.replace(/Controller$/, '')}_${method}`,
  });
  for (const [path, item] of Object.entries(HOT_PATHS))
    document.paths[path] = { ...item, ...document.paths[path] };
  document.components = { ...document.components, schemas: { ...document.components?.schemas, ...SCHEMAS } };
  return document;
}

/** Serves /openapi.json and the page at /docs. The document is built on first use. */
export function serveOpenApi(app: INestApplication): void {
  SwaggerModule.setup('docs', app, () => describeApi(app), {
    raw: ['json'],
    jsonDocumentUrl: 'openapi.json',
    customSiteTitle: 'Fairline API',
    swaggerOptions: { validatorUrl: null },
  });
}
