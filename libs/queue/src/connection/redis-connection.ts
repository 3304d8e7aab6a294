import { type Redis, ReplyError } from 'ioredis';
import { Subject } from 'rxjs';
import { Refusal } from '#protocol';
import { OutOfMemory } from '../scripts/refusals.ts';
import { type LuaReader, readScript, SCRIPT_NAMES } from '../scripts/script-source.ts';
import { ClusterTopology } from './cluster-topology.ts';
import { type Call, Primary } from './primary.ts';
import { createClient, type NodeAddress, type RedisAddress } from './redis-address.ts';
import type { AckPolicy } from './replica-acks.ts';
import { onePrimary, type Topology } from './topology.ts';

export interface StoreLog {
  info(message: string): void;
  warn(fields: object, message: string): void;
}

export interface ConnectionOptions {
  address: RedisAddress;
  log: StoreLog;
  replicaAcks?: AckPolicy;
  readLua?: LuaReader;
}

/** Replies with which a working Redis says "not now". Any other error reply is a fault of ours. */
const PASSING_REPLY =
  /^(OOM|LOADING|BUSY|READONLY|MISCONF|MASTERDOWN|NOREPLICAS|CLUSTERDOWN|TRYAGAIN|MOVED|ASK|UNBLOCKED|ERR WAIT cannot)\b/;

type ScriptCommand = (keyCount: number, keys: readonly string[], ...args: string[]) => Promise<unknown>;

/** The process's way to Redis. Calls fail quickly, as `unavailable`, while Redis is down or hangs. */
export class RedisConnection {
  /** Why each failed call failed: the first word of Redis's reply, UNCONFIRMED or UNREACHABLE. */
  readonly failures$ = new Subject<string>();
  readonly topology: Topology;
  private readonly address: RedisAddress;
  private readonly onlyReads = new Set<string>();

  constructor({ address, log, replicaAcks = 'auto', readLua }: ConnectionOptions) {
    const scripts: Record<string, { lua: string }> = {};
    for (const name of SCRIPT_NAMES) {
      const lua = readScript(name, readLua);
      scripts[`fairline:${name}`] = { lua };
      if (lua.startsWith('#!lua flags=no-writes')) this.onlyReads.add(name);
    }
    const createPrimary = (node?: NodeAddress): Primary =>
      new Primary({
        acks: replicaAcks,
        onChange: (isUp) =>
          isUp ? log.info('Connected to Redis again') : log.warn({ node }, 'Lost the connection to Redis'),
        createClient: () => {
          const client = createClient(address, node);
          for (const [name, script] of Object.entries(scripts)) client.defineCommand(name, script);
          return client;
        },
      });
    this.address = address;
    this.topology =
      'clusterNodes' in address
        ? new ClusterTopology({
            seeds: address.clusterNodes,
            createClient: (node) => createClient(address, node),
            createPrimary,
          })
        : onePrimary(createPrimary());
  }

  /** In a Cluster, one call can reach only one queue. */
  get isCluster(): boolean {
    return 'clusterNodes' in this.address;
  }

  script(name: string, keys: readonly string[], ...args: string[]): Promise<unknown> {
    const call: Call<unknown> = (client) =>
      ((client as unknown as Record<string, ScriptCommand>)[`fairline:${name}`] as ScriptCommand)(
        keys.length,
        keys,
        ...args,
      );
    return this[this.onlyReads.has(name) ? 'read' : 'write'](keys[0] as string, call);
  }

  /** `key` decides where the call goes. */
  read<T>(key: string, call: Call<T>): Promise<T> {
    return this.route(key, (primary) => primary.read(call));
  }

  /** Resolves only once the write is as safe as Redis can make it. */
  write<T>(key: string, call: Call<T>): Promise<T> {
    return this.route(key, (primary) => primary.write(key, call));
  }

  async ping(): Promise<void> {
    const pings = this.topology.primaries().map((primary) => primary.read((client) => client.ping()));
    await Promise.any(pings).catch((error: Error) => this.fail(error));
  }

  /** Whether a read of this key can show what a failover would undo. */
  isReplicated(key: string): boolean {
    return this.topology.primaryOf(key)?.acks.areNeeded ?? false;
  }

  /** A client for subscriptions, not yet connected. In a Cluster, any node hears every message. */
  createSubscriber(): Redis {
    return createClient(this.address, this.topology.anyNode());
  }

  private route<T>(key: string, send: (primary: Primary) => Promise<T>): Promise<T> {
    const primary = this.topology.primaryOf(key);
    return (primary ? send(primary) : Promise.reject(new Error('No primary serves this slot'))).catch(
      (error: Error) => this.fail(error),
    );
  }

  private fail(error: Error): never {
    const reason = PASSING_REPLY.exec(error.message)?.[1]?.split(' ')[0];
    const isFault = error instanceof ReplyError && !reason;
    this.failures$.next(
      reason ?? (isFault ? 'ERR' : error instanceof Refusal ? 'UNCONFIRMED' : 'UNREACHABLE'),
    );
    if (isFault || error instanceof Refusal) throw error;
    if (reason === 'OOM') throw new OutOfMemory();
    if (reason === 'MOVED') void this.topology.refresh();
    const cause = reason ? `Redis cannot serve this now (${reason}).` : 'Redis is out of reach.';
    throw new Refusal('unavailable', `${cause} Retry with the same key.`);
  }
}
