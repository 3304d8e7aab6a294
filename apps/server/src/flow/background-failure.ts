import type { Logger } from 'pino';
import { Refusal } from '#protocol';

const RETRY_MS = 500;

/** The `onError` of a work loop. An outage is logged once, by the connection, so refusals pass in silence. */
export function retryAfterFailure(logger: Logger, work: string): (error: unknown) => number {
  return (error) => {
    if (!(error instanceof Refusal)) logger.error({ err: error }, `${work} failed`);
    return RETRY_MS;
  };
}
