import type { NodeAddress } from './redis-address.ts';
import type { Primary } from './primary.ts';

/** Which primary holds which key. */
export interface Topology {
  /** Rejects with the cause if Redis cannot be reached. */
  open(): Promise<void>;
  primaries(): Primary[];
  /** Undefined while no primary is known for the key. */
  primaryOf(key: string): Primary | undefined;
  /** A node to subscribe on, where the address alone does not say. */
  anyNode(): NodeAddress | undefined;
  /** Looks again, after Redis has said that a key moved. */
  refresh(): Promise<void>;
  close(): void;
}

/** A single Redis, or the one that Sentinel names, which the client finds by itself. */
export function onePrimary(primary: Primary): Topology {
  return {
    open: () => primary.open(),
    primaries: () => [primary],
    primaryOf: () => primary,
    anyNode: () => undefined,
    refresh: () => Promise.resolve(),
    close: () => primary.close(),
  };
}
