import assert from 'node:assert/strict';
import { type RedisNode, startCluster } from '../../support/redis-topologies.ts';
import { isRefused } from '../history.ts';
import { QUEUES } from '../mixed-load.ts';
import { promoted } from '../redis-probes.ts';
import type { Scenario } from '../scenario.ts';
import type { Scene } from '../scene.ts';

const PRIMARIES = 3;

/** A queue's slot, and the place in `nodes` of the primary that holds its keys. */
async function locate({ redis: { nodes } }: Scene, queue: string): Promise<{ slot: number; place: number }> {
  const slot = await (nodes[0] as RedisNode).call<number>('CLUSTER', 'KEYSLOT', queue);
  const counts = await Promise.all(nodes.map(({ call }) => call<number>('CLUSTER', 'COUNTKEYSINSLOT', slot)));
  return { slot, place: counts.findIndex((count) => count > 0) };
}

export const clusterFailover: Scenario = {
  name: 'Cluster failover',
  startRedis: startCluster,
  async strike(scene) {
    const { place } = await locate(scene, 'desk');
    const primary = scene.redis.nodes[place] as RedisNode;
    await primary.kill();
    await scene.see(20, isRefused);
    await promoted(scene.redis.nodes[place + PRIMARIES] as RedisNode);
    await primary.restart();
    return "A queue's primary killed, replica promoted, old primary back";
  },
};

/** Moves a slot as `redis-cli --cluster reshard` does, but a key at a time, with requests between the steps. */
async function migrate(scene: Scene, queue: string): Promise<number> {
  const { slot, place } = await locate(scene, queue);
  const primaries = scene.redis.nodes.slice(0, PRIMARIES);
  const [source, target, third] = [0, 1, 2].map((step) => primaries[(place + step) % PRIMARIES]) as [
    RedisNode,
    RedisNode,
    RedisNode,
  ];
  const targetId = await target.call('CLUSTER', 'MYID');
  await target.call('CLUSTER', 'SETSLOT', slot, 'IMPORTING', await source.call('CLUSTER', 'MYID'));
  await source.call('CLUSTER', 'SETSLOT', slot, 'MIGRATING', targetId);
  const keys = await source.call<string[]>('CLUSTER', 'GETKEYSINSLOT', slot, 1000);
  for (const key of keys) {
    await source.call('MIGRATE', '127.0.0.1', target.port, key, 0, 10_000);
    await scene.see(5, (exchange) => exchange.queue === queue && isRefused(exchange));
  }
  for (const { call } of [target, source, third]) await call('CLUSTER', 'SETSLOT', slot, 'NODE', targetId);
  assert.equal(primaries[(await locate(scene, queue)).place], target);
  return keys.length;
}

export const slotMigration: Scenario = {
  name: 'Slot migration',
  startRedis: startCluster,
  async strike(scene) {
    let keys = 0;
    for (const queue of QUEUES) {
      await scene.see(100);
      keys += await migrate(scene, queue);
    }
    return `Both queues moved, ${keys} keys one by one`;
  },
};
