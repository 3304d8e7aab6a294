import type { ErrorCode } from '#protocol';

/**
 * The server's error codes, and three of the client's own.
 *
 * @example
 * const soldOut: FairlineErrorCode[] = ['queue_closed', 'queue_full'];
 */
export type FairlineErrorCode = ErrorCode | 'unreachable' | 'unexpected_reply' | 'storage_unavailable';

/**
 * Why a call failed.
 *
 * @example
 * try {
 *   await client.join();
 * } catch (error) {
 *   if (error instanceof FairlineError && error.code === 'queue_closed') showClosed();
 * }
 */
export class FairlineError extends Error {
  override readonly name = 'FairlineError';
  readonly code: FairlineErrorCode;

  constructor(code: FairlineErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

function withCode(...codes: FairlineErrorCode[]): (error: unknown) => boolean {
  return (error) => error instanceof FairlineError && codes.includes(error.code);
}

/** Says nothing about the ticket: the same request may work later. */
export const isOutage = withCode('unreachable', 'unavailable', 'rate_limited', 'internal');

/** The token maps to nobody, as after its queue was deleted and made again. */
export const isStranger = withCode('unauthorized', 'ticket_not_found');
