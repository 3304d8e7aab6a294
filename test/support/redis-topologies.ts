import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { freePort, startProcess, tempFolder } from './processes.ts';
import { program } from './programs.ts';
import { type PrivateRedis, startRedis } from './redis.ts';
import { until } from './wait.ts';

const HOST = '127.0.0.1';
const SLOTS = 16_384;
export const SENTINEL_NAME = 'fairline';

export interface TopologyOptions {
  /** Added to every data node's command line. */
  args?: string[];
  /** Required by every data node. */
  password?: string;
}

export interface RedisNode extends PrivateRedis {
  /** Runs one command on a connection of its own, so it works across restarts. */
  call: <T = string>(command: string, ...args: (string | number)[]) => Promise<T>;
}

export interface RedisTopology {
  /** The primaries, then a replica of each in the same order, as they were at the start. */
  nodes: RedisNode[];
  /** For `startReplica({ redisUrl: '', env })`. */
  env: NodeJS.ProcessEnv;
  stop: () => Promise<void>;
}

function caller(port: number, password?: string): RedisNode['call'] {
  return async <T>(command: string, ...args: (string | number)[]) => {
    const client = new Redis({
      host: HOST,
      port,
      password,
      retryStrategy: null,
      enableReadyCheck: false,
      disconnectTimeout: 0,
    });
    client.on('error', () => undefined);
    return (await client.call(command, ...args).finally(() => client.disconnect())) as T;
  };
}

function hostList(nodes: { port: number }[]): string {
  return nodes.map(({ port }) => `${HOST}:${port}`).join();
}

async function stopAll(nodes: { stop: () => Promise<void> }[]): Promise<void> {
  await Promise.all(nodes.map((node) => node.stop()));
}

async function startNode({ args = [], password }: TopologyOptions, own: string[] = []): Promise<RedisNode> {
  const access = password ? ['--requirepass', password, '--masterauth', password] : [];
  const redis = await startRedis({ args: ['--repl-diskless-sync-delay', '0', ...access, ...own, ...args] });
  return Object.assign(redis, { call: caller(redis.port, password) });
}

/** Resolves once a replica of this node acknowledges what is written. */
export async function replicated(primary: RedisNode): Promise<void> {
  await until(async () => /state=online,offset=[1-9]/.test(await primary.call('INFO', 'replication')));
}

function urlTopology(nodes: [RedisNode, ...RedisNode[]], password?: string): RedisTopology {
  const access = password ? `:${encodeURIComponent(password)}@` : '';
  return {
    nodes,
    env: { REDIS_URL: `redis://${access}${HOST}:${nodes[0].port}` },
    stop: () => stopAll(nodes),
  };
}

export async function startSingle(options: TopologyOptions = {}): Promise<RedisTopology> {
  return urlTopology([await startNode(options)], options.password);
}

/** A primary and its replica, with nothing to fail them over. */
export async function startReplicated(options: TopologyOptions = {}): Promise<RedisTopology> {
  const primary = await startNode(options, ['--repl-ping-replica-period', '1']);
  const replica = await startNode(options, ['--replicaof', HOST, String(primary.port)]);
  await replicated(primary);
  return urlTopology([primary, replica], options.password);
}

export type Sentinel = Pick<RedisNode, 'port' | 'call' | 'stop'>;

async function startOneSentinel(primary: RedisNode, password?: string): Promise<Sentinel> {
  const { path, env } = await program('redis-server');
  const folder = tempFolder();
  const port = await freePort();
  const file = join(folder.path, 'sentinel.conf');
  const lines = [
    `bind ${HOST}`,
    `port ${port}`,
    `sentinel monitor ${SENTINEL_NAME} ${HOST} ${primary.port} 2`,
    `sentinel down-after-milliseconds ${SENTINEL_NAME} 1500`,
    `sentinel failover-timeout ${SENTINEL_NAME} 4000`,
    ...(password ? [`sentinel auth-pass ${SENTINEL_NAME} ${JSON.stringify(password)}`] : []),
  ];
  writeFileSync(file, `${lines.join('\n')}\n`);
  const server = startProcess(path, [file, '--sentinel'], { env, cwd: folder.path });
  await server.waitFor(/\+slave/);
  return { port, call: caller(port), stop: () => server.kill().then(folder.remove) };
}

/** A primary, its replica and three Sentinels that know each other. */
export async function startSentinel(
  options: TopologyOptions = {},
): Promise<RedisTopology & { sentinels: Sentinel[] }> {
  const { nodes } = await startReplicated(options);
  const { password } = options;
  const sentinels = await Promise.all([1, 2, 3].map(() => startOneSentinel(nodes[0] as RedisNode, password)));
  for (const { call } of sentinels)
    await until(async () => (await call<unknown[]>('SENTINEL', 'SENTINELS', SENTINEL_NAME)).length === 2);
  return {
    nodes,
    sentinels,
    env: {
      REDIS_URL: undefined,
      REDIS_SENTINELS: hostList(sentinels),
      REDIS_SENTINEL_NAME: SENTINEL_NAME,
      REDIS_PASSWORD: password,
    },
    stop: () => stopAll([...sentinels, ...nodes]),
  };
}

async function startClusterNode(options: TopologyOptions): Promise<RedisNode & { busPort: number }> {
  const busPort = await freePort();
  const node = await startNode(options, [
    ...['--cluster-enabled', 'yes', '--cluster-port', String(busPort)],
    ...['--cluster-node-timeout', '2000', '--repl-ping-replica-period', '1'],
  ]);
  return Object.assign(node, { busPort });
}

/** Three primaries with a third of the slots each, and a replica of each. */
export async function startCluster(options: TopologyOptions = {}): Promise<RedisTopology> {
  const nodes = await Promise.all(Array.from({ length: 6 }, () => startClusterNode(options)));
  const primaries = nodes.slice(0, 3);
  const edge = (index: number): number => Math.round((index * SLOTS) / primaries.length);
  for (const [index, { call }] of nodes.entries()) {
    await call('CLUSTER', 'SET-CONFIG-EPOCH', index + 1);
    if (index < primaries.length) await call('CLUSTER', 'ADDSLOTSRANGE', edge(index), edge(index + 1) - 1);
    for (const { port, busPort } of nodes.slice(0, index)) await call('CLUSTER', 'MEET', HOST, port, busPort);
  }
  for (const [index, primary] of primaries.entries()) {
    const id = await primary.call('CLUSTER', 'MYID');
    await until(() => nodes[index + primaries.length]?.call('CLUSTER', 'REPLICATE', id));
  }
  await Promise.all(primaries.map(replicated));
  for (const { call } of nodes) {
    await until(async () => (await call('CLUSTER', 'NODES')).match(/slave/g)?.length === primaries.length);
    await until(async () => (await call('CLUSTER', 'INFO')).includes('cluster_state:ok'));
  }
  return {
    nodes,
    env: { REDIS_URL: undefined, REDIS_CLUSTER_NODES: hostList(primaries), REDIS_PASSWORD: options.password },
    stop: () => stopAll(nodes),
  };
}
