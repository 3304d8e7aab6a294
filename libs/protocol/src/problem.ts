/** Each stable error code, with the HTTP status that carries it. */
export const ERROR_STATUS = {
  invalid_request: 400,
  unauthorized: 401,
  invite_required: 403,
  queue_not_found: 404,
  ticket_not_found: 404,
  not_found: 404,
  queue_closed: 409,
  queue_full: 409,
  queue_not_empty: 409,
  not_admitted: 409,
  conflict: 409,
  too_large: 413,
  unsupported_media_type: 415,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** An RFC 9457 error body, and the `data` of a socket's `connect_error`. */
export interface Problem {
  status: number;
  title: string;
  /** Names the cause and, where there is one, the field. */
  detail: string;
  code: ErrorCode;
}

/** An expected refusal. Each transport turns it into a {@link Problem} in one place. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly code: ErrorCode;
  readonly retryAfterSeconds: number | undefined;

  constructor(code: ErrorCode, detail: string, retryAfterSeconds?: number) {
    // Refusals come in floods and nobody reads their stacks, which would cost more than the request.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(detail);
    Error.stackTraceLimit = stackTraceLimit;
    this.code = code;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}
