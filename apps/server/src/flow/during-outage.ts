import { Refusal } from '#protocol';

export function isOutage(error: unknown): error is Refusal & { code: 'unavailable' } {
  return error instanceof Refusal && error.code === 'unavailable';
}

/** A `catch` handler that gives the fallback while Redis is unavailable. */
export function duringOutage<T>(fallback: (outage: Refusal) => T): (error: unknown) => T {
  return (error) => {
    if (isOutage(error)) return fallback(error);
    throw error;
  };
}
