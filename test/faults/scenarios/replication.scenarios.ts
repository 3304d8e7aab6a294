import assert from 'node:assert/strict';
import {
  type RedisNode,
  replicated,
  startReplicated,
  startSentinel,
} from '../../support/redis-topologies.ts';
import { until } from '../../support/wait.ts';
import { hasPass, isRefused, succeeded } from '../history.ts';
import { cutOff, feedVersions, promoted } from '../redis-probes.ts';
import type { Scenario } from '../scenario.ts';
import type { Scene } from '../scene.ts';

function pairOf({ redis }: Scene): [primary: RedisNode, replica: RedisNode] {
  return redis.nodes as [RedisNode, RedisNode];
}

export const sentinelFailover: Scenario = {
  name: 'Sentinel failover',
  startRedis: startSentinel,
  async strike(scene) {
    const [primary, replica] = pairOf(scene);
    await primary.kill();
    await promoted(replica);
    await primary.restart();
    return 'Primary killed, replica promoted, old primary back';
  },
};

export const rewindingFailover: Scenario = {
  name: 'A failover rewinds the feed',
  startRedis: startSentinel,
  async strike(scene) {
    const [primary, replica] = pairOf(scene);
    const unreplicated = async (): Promise<string[]> => {
      const copied = new Set(await feedVersions(replica));
      return (await feedVersions(primary)).filter((version) => !copied.has(version));
    };
    // These wait in Redis and run as soon as the link is cut, before any process can notice that it is.
    await primary.call('CLIENT', 'PAUSE', 1500, 'WRITE');
    const drains = Promise.all(scene.replicas.map(({ url }) => scene.load.drain(undefined, url)));
    drains.catch(() => undefined);
    await until(() => scene.recorder.longestWaitMs() > 100);
    await cutOff(replica);
    await primary.call('CLIENT', 'UNPAUSE');
    await scene.see(200, () => true);
    const undone = await unreplicated();
    assert.ok(undone.length > 0, 'The replica missed nothing');
    await primary.kill();
    await promoted(replica);
    assert.ok(!(await feedVersions(replica)).includes(undone[0] as string), 'The feed was not rewound');
    await drains;
    return `${undone.length} changes undone`;
  },
};

export const restartBeforeFailover: Scenario = {
  name: 'The primary restarts alone, then fails over',
  startRedis: startSentinel,
  async strike(scene) {
    const [primary, replica] = pairOf(scene);
    await cutOff(replica);
    await primary.restart();
    await scene.see(40, (exchange) => exchange.action === 'read' && succeeded(exchange));
    await primary.kill();
    await promoted(replica);
    return 'Served reads after its restart; replica promoted';
  },
};

/** While no replica confirms, nothing is acknowledged and no pass is issued, yet the line can be read. */
async function withoutReplica(scene: Scene, bringBack: () => Promise<unknown>): Promise<string> {
  const fromMs = performance.now();
  await Promise.all([
    scene.see(50, isRefused),
    scene.see(5, (exchange) => exchange.action === 'read' && isRefused(exchange)),
    scene.see(50, ({ action, tickets }) => action === 'read' && tickets[0]?.state === 'waiting'),
  ]);
  const meanwhile = scene.recorder.since(fromMs);
  const served = meanwhile.filter(succeeded);
  assert.deepEqual(
    served.filter((exchange) => exchange.action !== 'read' || hasPass(exchange)),
    [],
  );
  await bringBack();
  await replicated(pairOf(scene)[0]);
  return `${meanwhile.length - served.length} refused, ${served.length} reads served, no write or pass`;
}

export const cutOffReplica: Scenario = {
  name: "Redis's replica is cut off",
  startRedis: startReplicated,
  strike: async (scene) => withoutReplica(scene, await cutOff(pairOf(scene)[1])),
};

export const deadReplica: Scenario = {
  name: "Redis's replica is dead",
  startRedis: startReplicated,
  async strike(scene) {
    const [, replica] = pairOf(scene);
    await replica.kill();
    return withoutReplica(scene, replica.restart);
  },
};
