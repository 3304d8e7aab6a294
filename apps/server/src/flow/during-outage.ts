import { Refusal } from '#protocol';

/** A `catch` handler that gives the fallback while Redis is unavailable. */
export function duringOutage<T>(fallback: (outage: Refusal) => T): (error: unknown) => T {
  return (error) => {
    if (error instanceof Refusal && error.code === 'unavailable') return fallback(error);
    throw error;
  };
}
