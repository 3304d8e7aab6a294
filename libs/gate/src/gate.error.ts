/** A call to Fairline that failed. */
export class GateError extends Error {
  override readonly name = 'GateError';
  /**
   * `unreachable`: no answer, or a 5xx from something in between. `unavailable`: Fairline is there but cannot serve.
   * `misconfigured`: the options name no queue of a Fairline.
   */
  readonly code: 'unreachable' | 'unavailable' | 'misconfigured';

  constructor(code: GateError['code'], message: string, options?: ErrorOptions) {
    super(`fairline/gate: ${message}`, options);
    this.code = code;
  }
}

/** Gives back an outage, and throws anything else: a mistake must never open the gate. */
export function asOutage(error: unknown): GateError {
  if (error instanceof GateError && error.code !== 'misconfigured') return error;
  throw error;
}
