import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { NEEDED_COMMANDS } from '../../libs/queue/src/connection/preflight.ts';
import { readScript, SCRIPT_NAMES } from '../../libs/queue/src/scripts/script-source.ts';
import { freePort } from '../support/processes.ts';
import { type RedisTopology, startReplicated, startSingle } from '../support/redis-topologies.ts';
import { PROJECT_ROOT, startReplica } from '../support/replica.ts';
import { refusedStart } from './refused-start.ts';
import { GRANT, PASSWORD, startTlsSingle, userArgs, userUrl } from './tls-redis.ts';

const running: RedisTopology[] = [];
afterAll(() => Promise.all(running.map((redis) => redis.stop())));

async function kept(starting: Promise<RedisTopology>) {
  const redis = await starting;
  running.push(redis);
  return { env: redis.env, nodes: redis.nodes, node: redis.nodes[0]! };
}

function redisWith(...args: string[]) {
  return kept(startSingle({ password: PASSWORD, args }));
}

async function refusal(env: NodeJS.ProcessEnv) {
  const output = await refusedStart({ ...env, FAIRLINE_LOG_LEVEL: 'debug' });
  expect(output).not.toContain('hush');
  return output.replace(/^\{.*\n/gm, '');
}

async function warnings(...args: string[]) {
  const replica = await startReplica({ redisUrl: '', env: (await redisWith(...args)).env });
  await replica.stop();
  return replica.output().match(/"level":"warn".*/g) ?? [];
}

describe('refuses, with the fix and without the password,', () => {
  test('a policy that evicts any key', async () => {
    const { env, node } = await redisWith('--maxmemory-policy', 'allkeys-lru');
    expect(await refusal(env)).toMatch(/allkeys-lru.*Set maxmemory-policy to noeviction/);
    expect(await node.call('DBSIZE')).toBe(0);
  });

  test('Redis 6', async () => {
    const info = 'redis_version:6.2.14\r\nrole:master\r\nloading:0\r\n';
    const standIn = createServer((socket) => {
      socket.on('error', () => undefined);
      socket.on('data', (bytes) => {
        for (const [, name] of bytes.toString().matchAll(/\*\d+\r\n\$\d+\r\n(\w+)/g))
          socket.write(name === 'info' ? `$${info.length}\r\n${info}\r\n` : '-ERR unknown command\r\n');
      });
    }).listen(0, '127.0.0.1');
    await once(standIn, 'listening');
    const REDIS_URL = `redis://127.0.0.1:${(standIn.address() as AddressInfo).port}`;
    expect(await refusal({ REDIS_URL }).finally(() => standIn.close())).toMatch(
      /6\.2\.14 is too old.*Redis 7/,
    );
  });

  test.concurrent.each([
    [['-zadd', '-xadd'], /ZADD, XADD/],
    [['-@scripting'], /'eval'/],
    [['-info'], /'info'/],
    [['resetkeys', '~other:*'], /HSET/],
  ])('a user with %j', async (rules, denied) => {
    const { node } = await redisWith(...userArgs(...rules));
    const message = await refusal({ REDIS_URL: userUrl(node.port) });
    expect(message).toMatch(denied);
    expect(message).toContain(GRANT);
  });

  test('a wrong password', async () => {
    const { node } = await redisWith();
    expect(await refusal({ REDIS_URL: userUrl(node.port) })).toMatch(/^REDIS_URL.*WRONGPASS/);
  });

  test('a certificate from an unknown CA', async () => {
    const { env } = await kept(startTlsSingle());
    expect(await refusal({ ...env, NODE_EXTRA_CA_CERTS: undefined })).toMatch(
      /certificate.*NODE_EXTRA_CA_CERTS/,
    );
  });

  test.concurrent('a replica in REDIS_URL', async () => {
    const { nodes } = await kept(startReplicated());
    expect(await refusal({ REDIS_URL: nodes[1]!.url })).toMatch(/is a replica.*needs the primary/);
  });

  test("a Cluster's node in REDIS_URL", async () => {
    // The bus's default port is 10,000 higher, which may not exist.
    const { env } = await redisWith('--cluster-enabled', 'yes', '--cluster-port', String(await freePort()));
    expect(await refusal(env)).toContain('Name it in REDIS_CLUSTER_NODES');
  });

  test('variables that conflict', async () => {
    const { env, node } = await redisWith();
    const message = await refusal({
      ...env,
      REDIS_CLUSTER_NODES: `127.0.0.1:${node.port}`,
      REDIS_PASSWORD: PASSWORD,
    });
    expect(message).toContain('REDIS_URL and REDIS_CLUSTER_NODES cannot both be set');
    expect(message).toContain('REDIS_PASSWORD applies only with');
  });
});

test('starts quietly on a durable Redis that evicts only keys with a TTL', async () => {
  const durable = ['--appendonly', 'yes', '--appendfsync', 'always'];
  expect(await warnings(...durable, '--maxmemory-policy', 'volatile-lru')).toEqual([]);
});

test.each([
  ['no', 'TICKETS ARE LOST'],
  ['yes', 'appendfsync everysec'],
])('with appendonly %s, warns of "%s"', async (appendonly, warning) => {
  expect(await warnings('--appendonly', appendonly)).toEqual([expect.stringContaining(warning)]);
});

test('asks at start about every command that a script needs', async () => {
  const { node } = await redisWith();
  const commands = (await node.call<string[]>('COMMAND', 'LIST')).map((name) => name.toUpperCase());
  const lua = SCRIPT_NAMES.map((name) => readScript(name).replace(/redis\.pcall\('\w+'/g, '')).join();
  const used = commands.filter((name) => lua.includes(`'${name}'`));
  expect(used).toContain('ZADD');
  expect(NEEDED_COMMANDS.map((call) => call.split(' ')[0])).toEqual(expect.arrayContaining(used));
});

test('the manual gives the ACL rule that is tested', () => {
  expect(readFileSync(join(PROJECT_ROOT, 'docs/operations.md'), 'utf8')).toContain(GRANT);
});
