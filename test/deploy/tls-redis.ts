import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, startProcess, tempFolder } from '../support/processes.ts';
import { program } from '../support/programs.ts';
import { type RedisNode, type RedisTopology, startSingle } from '../support/redis-topologies.ts';
import { until } from '../support/wait.ts';

const HOST = '127.0.0.1';

/** It holds what a URL must escape. */
export const PASSWORD = 'hush/p@ss:w%rd';
export const GRANT = '~fairline:* &fairline:* +@all -@dangerous +info';
export const USER_ENV = { REDIS_USERNAME: 'fairline', REDIS_PASSWORD: PASSWORD };

/** Redis's arguments for a user with the documented rights, and any further rules. */
export function userArgs(...rules: string[]): string[] {
  return ['--user', 'fairline', 'on', `>${PASSWORD}`, ...GRANT.split(' '), ...rules];
}

export function userUrl(port: number, scheme = 'redis', host = HOST): string {
  return `${scheme}://fairline:${encodeURIComponent(PASSWORD)}@${host}:${port}`;
}

/** A throwaway CA and a certificate from it for loopback, with the Redis settings that use them. */
async function certify() {
  const { path, env } = await program('openssl');
  const folder = tempFolder();
  const openssl = (line: string) =>
    execFileSync(path, line.split(' '), { env, cwd: folder.path, stdio: 'pipe' });
  const request = 'req -new -newkey rsa:2048 -nodes';
  writeFileSync(join(folder.path, 'names'), `subjectAltName=DNS:localhost,IP:${HOST}`);
  openssl(`${request} -x509 -subj /CN=ca -addext keyUsage=keyCertSign -keyout ca.key -out ca.crt`);
  openssl(`${request} -subj /CN=redis -keyout redis.key -out redis.csr`);
  openssl('x509 -req -in redis.csr -CA ca.crt -CAkey ca.key -set_serial 1 -extfile names -out redis.crt');
  const ca = join(folder.path, 'ca.crt');
  const args = [
    ...['--tls-cert-file', join(folder.path, 'redis.crt'), '--tls-key-file', join(folder.path, 'redis.key')],
    ...['--tls-ca-cert-file', ca, '--tls-auth-clients', 'no', '--tls-replication', 'yes'],
  ];
  return { folder, args, env: { NODE_EXTRA_CA_CERTS: ca } };
}

type Certificate = Awaited<ReturnType<typeof certify>>;

/** Its plain port is for the test, which alone knows the default user's password. */
async function startNode({ args }: Certificate, own: string[] = []) {
  const tlsPort = await freePort();
  const { nodes } = await startSingle({
    password: 'default-user',
    args: [...args, '--tls-port', String(tlsPort), ...own, ...userArgs()],
  });
  return Object.assign(nodes[0] as RedisNode, { tlsPort });
}

function topologyOf({ folder, env }: Certificate, nodes: RedisNode[], own: NodeJS.ProcessEnv): RedisTopology {
  return {
    nodes,
    env: { ...env, ...own },
    stop: () => Promise.all(nodes.map((node) => node.stop())).then(folder.remove),
  };
}

export async function startTlsSingle(): Promise<RedisTopology> {
  const certificate = await certify();
  const node = await startNode(certificate);
  return topologyOf(certificate, [node], { REDIS_URL: userUrl(node.tlsPort, 'rediss', 'localhost') });
}

/** A primary, and one Sentinel that has a user of its own. */
export async function startTlsSentinel(): Promise<RedisTopology> {
  const certificate = await certify();
  const node = await startNode(certificate);
  const { path, env } = await program('redis-server');
  const port = await freePort();
  const file = join(certificate.folder.path, 'sentinel.conf');
  const lines = [
    ...[`bind ${HOST}`, 'port 0', `tls-port ${port}`, 'user default off', 'user asker on >asking &* +@all'],
    ...[`sentinel monitor main ${HOST} ${node.tlsPort} 1`, 'sentinel auth-pass main default-user', ''],
  ];
  writeFileSync(file, lines.join('\n'));
  const sentinel = startProcess(path, [file, '--sentinel', ...certificate.args], { env });
  await sentinel.waitFor(/\+monitor/);
  const topology = topologyOf(certificate, [node], {
    ...USER_ENV,
    REDIS_TLS: 'true',
    REDIS_SENTINELS: `${HOST}:${port}`,
    REDIS_SENTINEL_NAME: 'main',
    REDIS_SENTINEL_USERNAME: 'asker',
    REDIS_SENTINEL_PASSWORD: 'asking',
  });
  return { ...topology, stop: () => sentinel.kill().then(topology.stop) };
}

/** Two primaries, of which Fairline is told one. */
export async function startTlsCluster(): Promise<RedisTopology> {
  const certificate = await certify();
  const member = async (firstSlot: number) => {
    const busPort = String(await freePort());
    const own = ['--cluster-enabled', 'yes', '--tls-cluster', 'yes', '--cluster-port', busPort];
    const node = await startNode(certificate, own);
    await node.call('CLUSTER', 'ADDSLOTSRANGE', firstSlot, firstSlot + 8191);
    return Object.assign(node, { busPort });
  };
  const nodes = await Promise.all([member(0), member(8192)]);
  await nodes[0].call('CLUSTER', 'MEET', HOST, nodes[1].tlsPort, nodes[1].busPort);
  for (const { call } of nodes)
    await until(async () => (await call('CLUSTER', 'INFO')).includes('cluster_state:ok'));
  const named = { REDIS_TLS: 'true', REDIS_CLUSTER_NODES: `${HOST}:${nodes[0].tlsPort}` };
  return topologyOf(certificate, nodes, { ...USER_ENV, ...named });
}
