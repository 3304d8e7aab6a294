import slotOf from 'cluster-key-slot';
import type { Redis } from 'ioredis';
import { exhaustMap, interval, type Subscription } from 'rxjs';
import type { Primary } from './primary.ts';
import type { NodeAddress } from './redis-address.ts';
import type { Topology } from './topology.ts';

const REFRESH_EVERY_MS = 500;

type SlotRange = [first: number, last: number, ...nodes: [host: string | null, port: number][]];

export interface ClusterOptions {
  seeds: NodeAddress[];
  createClient: (node: NodeAddress) => Redis;
  createPrimary: (node: NodeAddress) => Primary;
}

function pick<T>(items: T[]): T | undefined {
  return items[Math.floor(Math.random() * items.length)];
}

/**
 * A Cluster's slots. ioredis's own Cluster client resends commands whose replies were lost and cannot send WAIT
 * where a write went, so Fairline keeps plain connections to the primaries and only this map.
 */
export class ClusterTopology implements Topology {
  private readonly options: ClusterOptions;
  private readonly byName = new Map<string, { node: NodeAddress; primary: Primary }>();
  private readonly slots = new Array<Primary | undefined>(16_384);
  private otherNodes: NodeAddress[] = [];
  private refreshing: Promise<void> | undefined;
  private following: Subscription | undefined;
  private closed = false;

  constructor(options: ClusterOptions) {
    this.options = options;
  }

  /** One seed is enough, and one primary: the others' queues answer 503 until they are back. */
  async open(): Promise<void> {
    const found = await Promise.any(this.options.seeds.map((seed) => this.askOnce(seed))).catch(
      (error: AggregateError) => {
        throw error.errors[0];
      },
    );
    const opened = await Promise.allSettled(this.adopt(found));
    if (!opened.some(({ status }) => status === 'fulfilled'))
      throw (
        (opened[0] as PromiseRejectedResult | undefined)?.reason ??
        new Error('the Cluster has no slots assigned')
      );
    this.following = interval(REFRESH_EVERY_MS)
      .pipe(exhaustMap(() => this.refresh()))
      .subscribe();
  }

  primaries(): Primary[] {
    return [...this.byName.values()].map(({ primary }) => primary);
  }

  primaryOf(key: string): Primary | undefined {
    return this.slots[slotOf(key)];
  }

  anyNode(): NodeAddress | undefined {
    return (this.anyUp() ?? pick([...this.byName.values()]))?.node;
  }

  refresh(): Promise<void> {
    const up = this.anyUp();
    this.refreshing ??= (
      up
        ? up.primary.read((client) => rangesFrom(client, up.node))
        : this.askOnce(pick([...this.options.seeds, ...this.otherNodes]) as NodeAddress)
    )
      .then((ranges) => void Promise.allSettled(this.adopt(ranges)))
      .catch(() => undefined)
      .finally(() => (this.refreshing = undefined));
    return this.refreshing;
  }

  close(): void {
    this.closed = true;
    this.following?.unsubscribe();
    for (const primary of this.primaries()) primary.close();
  }

  private anyUp(): { node: NodeAddress; primary: Primary } | undefined {
    return pick([...this.byName.values()].filter(({ primary }) => primary.isUp));
  }

  private async askOnce(node: NodeAddress): Promise<Range[]> {
    const client = this.options.createClient(node);
    let cause: Error | undefined;
    client.on('error', (error: Error) => (cause = error));
    try {
      await client.connect();
      return await rangesFrom(client, node);
    } catch (error) {
      throw cause ?? error;
    } finally {
      client.disconnect();
    }
  }

  /** Returns the openings of the primaries that are new. */
  private adopt(ranges: Range[]): Promise<void>[] {
    if (this.closed || ranges.length === 0) return [];
    const openings: Promise<void>[] = [];
    const unused = new Map(this.byName);
    for (const {
      first,
      last,
      nodes: [node],
    } of ranges) {
      const name = `${node.host}:${node.port}`;
      let primary = this.byName.get(name)?.primary;
      if (!primary) {
        this.byName.set(name, { node, primary: (primary = this.options.createPrimary(node)) });
        openings.push(primary.open());
      }
      this.slots.fill(primary, first, last + 1);
      unused.delete(name);
    }
    for (const [name, { primary }] of unused) {
      this.byName.delete(name);
      primary.close();
    }
    this.otherNodes = ranges.flatMap(({ nodes }) => nodes);
    return openings;
  }
}

interface Range {
  first: number;
  last: number;
  /** The primary, then its replicas. */
  nodes: [NodeAddress, ...NodeAddress[]];
}

/** A node that names no host means the one that was asked. */
async function rangesFrom(client: Redis, asked: NodeAddress): Promise<Range[]> {
  return ((await client.call('CLUSTER', 'SLOTS')) as SlotRange[]).map(([first, last, ...nodes]) => ({
    first,
    last,
    nodes: nodes.map(([host, port]) => ({ host: host || asked.host, port })) as Range['nodes'],
  }));
}
