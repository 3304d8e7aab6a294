import { createLocalJWKSet, type JSONWebKeySet, jwtVerify } from 'jose';
import { bodyOf, QueueApi, send } from '../support/api.ts';
import { type RedisTopology, startCluster, startSentinel, startSingle } from '../support/redis-topologies.ts';
import { ADMIN_TOKEN, startReplica } from '../support/replica.ts';
import { until } from '../support/wait.ts';
import { watch } from '../support/watcher.ts';
import {
  PASSWORD,
  startTlsCluster,
  startTlsSentinel,
  startTlsSingle,
  userArgs,
  userUrl,
} from './tls-redis.ts';

/** Their slots are 3,300, 7,365 and 15,495: one in each third of a Cluster. */
const QUEUES = ['b', 'c', 'a'];

async function startWithUser(): Promise<RedisTopology> {
  const redis = await startSingle({ password: 'default-user', args: ['--appendonly', 'yes', ...userArgs()] });
  return { ...redis, env: { REDIS_URL: `${userUrl(redis.nodes[0]!.port)}/2` } };
}

async function journey(queue: QueueApi) {
  const { url, name } = queue;
  const admin = { token: ADMIN_TOKEN };
  await queue.create({ title: 'Sale' });
  const [first, second] = [await queue.join(), await queue.join()];
  const watcher = await watch(queue, { queue: name, token: second.token });
  expect(watcher.shown.rank).toBe(2);

  const json = { name: 'desk', queues: [name], scopes: ['serve'] };
  const key = await bodyOf(
    send<{ id: string; token: string }>('POST', `${url}/v1/admin/keys`, { ...admin, json }),
  );
  const desk = new QueueApi(url, name, key.token);
  expect((await desk.drain(1)).admitted).toMatchObject([{ id: first.id }]);
  await until(() => watcher.shown.rank === 1);
  watcher.close();

  const keys = createLocalJWKSet(await bodyOf(send<JSONWebKeySet>('GET', `${url}/.well-known/jwks.json`)));
  const { pass = '' } = await queue.read(first);
  expect((await jwtVerify(pass, keys, { audience: name })).payload.sub).toBe(first.id);
  expect((await queue.page({ number: second.number })).tickets).toMatchObject([{ id: second.id }]);
  expect((await queue.admin('POST', '/audit')).body).toMatchObject({ repaired: 0, unaccounted: 0 });
  for (const path of ['/v1/admin/log', '/v1/admin/queues', `/v1/admin/queues/${name}/history`, '/metrics'])
    await bodyOf(send('GET', url + path, admin));

  await bodyOf(send('DELETE', `${url}/v1/admin/keys/${key.id}`, admin));
  await expect(desk.drain(1)).rejects.toMatchObject({ code: 'unauthorized' });
  await queue.destroy();
  await expect(queue.read(second)).rejects.toMatchObject({ code: 'queue_not_found' });
}

test.each([
  ['a password', () => startSingle({ password: PASSWORD }), 1],
  ['the documented ACL user, who has no CONFIG', startWithUser, 1],
  ['TLS', startTlsSingle, 1],
  ['Sentinel and a password', () => startSentinel({ password: PASSWORD }), 1],
  ['Sentinel, ACL users and TLS', startTlsSentinel, 1],
  ['a Cluster with replicas and a password', () => startCluster({ password: PASSWORD }), 3],
  ['a Cluster, an ACL user and TLS', startTlsCluster, 2],
])('serves visitors and admins with %s', async (_, start, primaries) => {
  const redis = await start();
  try {
    const replica = await startReplica({ redisUrl: '', env: { ...redis.env, FAIRLINE_LOG_LEVEL: 'debug' } });
    await Promise.all(QUEUES.map((name) => journey(new QueueApi(replica.url, name)))).finally(replica.stop);

    expect(replica.output()).not.toMatch(/hush|"level":"error"/);
    for (const { call } of redis.nodes.slice(0, primaries)) {
      expect(await call('INFO', 'commandstats')).toContain('cmdstat_zadd');
      // Wake-ups are allowed to fail, so only Redis can tell that one was denied.
      const denied = await call<unknown[][]>('ACL', 'LOG');
      expect(denied.filter((entry) => !entry.includes('config|get'))).toEqual([]);
    }
  } finally {
    await redis.stop();
  }
});
