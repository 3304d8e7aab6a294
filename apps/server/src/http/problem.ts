import { STATUS_CODES } from 'node:http';
import { HttpException } from '@nestjs/common';
import type { FastifyBaseLogger } from 'fastify';
import { ERROR_STATUS, type Problem, Refusal } from '#protocol';

/** What Fastify and Nest turn away by themselves. */
function frameworkRefusal(error: unknown): Refusal | undefined {
  const status =
    error instanceof HttpException ? error.getStatus() : (error as { statusCode?: number }).statusCode;
  if (status === undefined || status >= 500) return undefined;
  if (status === 404) return new Refusal('not_found', 'No route has this method and path. See /docs.');
  if (status === 413) {
    return new Refusal('too_large', 'The body is too large: the limit is 16 KB, or 2 MB on admin routes.');
  }
  if (status === 415) return new Refusal('unsupported_media_type', 'Content-Type must be application/json.');
  return new Refusal('invalid_request', (error as Error).message);
}

/** Any error as a refusal. An unexpected one is logged, and the caller learns nothing of it. */
export function asRefusal(error: unknown, log: FastifyBaseLogger): Refusal {
  const refusal = error instanceof Refusal ? error : frameworkRefusal(error);
  if (refusal) return refusal;
  log.error({ err: error }, 'A request failed unexpectedly');
  return new Refusal('internal', "Fairline failed unexpectedly. The server's log has the cause.");
}

export function problemOf({ code, message }: Refusal): Problem {
  const status = ERROR_STATUS[code];
  return { status, title: STATUS_CODES[status] as string, detail: message, code };
}
