import { applyDecorators, HttpCode } from '@nestjs/common';
import { ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { SchemaObject } from './openapi.types.ts';
import { PROBLEM_RESPONSE, type Schema } from './schemas.ts';

/** Sets a route's usual status, and describes it and its reply in the OpenAPI document. */
export function Documented(summary: string, schema: Schema | undefined, status = 200): MethodDecorator {
  return applyDecorators(
    HttpCode(status),
    ApiOperation({ summary }),
    ApiResponse({ status, description: 'Success', schema: schema as SchemaObject }),
    ApiResponse({ status: 'default', ...PROBLEM_RESPONSE }),
  );
}
