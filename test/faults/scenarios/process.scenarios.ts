import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { type RedisNode, startSingle } from '../../support/redis-topologies.ts';
import type { Replica } from '../../support/replica.ts';
import { until } from '../../support/wait.ts';
import { DESK_FEED, feedVersions } from '../redis-probes.ts';
import type { Scenario } from '../scenario.ts';
import type { Scene } from '../scene.ts';

function workersOf({ pid }: Replica): number[] {
  return execFileSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map(Number);
}

/** Freezes a process until requests are stuck in it, so that it dies with work in hand. */
async function killMidRequest(scene: Scene, pid: number): Promise<string> {
  process.kill(pid, 'SIGSTOP');
  await until(() => scene.recorder.longestWaitMs() > 300);
  process.kill(pid, 'SIGKILL');
  await until(() => scene.audience.drops > 0);
  await scene.see(100);
  return `${scene.audience.drops} sockets dropped`;
}

export const killedReplica: Scenario = {
  name: 'kill -9 of a replica',
  startRedis: startSingle,
  async strike(scene) {
    const victim = scene.replicas[0] as Replica;
    const proof = await killMidRequest(scene, victim.pid);
    assert.equal(await victim.exited(), null);
    await scene.replace(victim);
    return proof;
  },
};

export const killedWorker: Scenario = {
  name: 'kill -9 of a worker',
  startRedis: startSingle,
  build: { env: { FAIRLINE_WORKERS: '2' } },
  async strike(scene) {
    const replica = scene.replicas[0] as Replica;
    const [victim] = workersOf(replica) as [number];
    const proof = await killMidRequest(scene, victim);
    await until(() => workersOf(replica).filter((pid) => pid !== victim).length === 2);
    return `${proof}; a new worker started`;
  },
};

export const rollingRestart: Scenario = {
  name: 'Rolling restart with 5,000 watchers',
  startRedis: startSingle,
  watchers: 5000,
  async strike(scene) {
    for (const replica of [...scene.replicas]) {
      assert.equal(await replica.kill('SIGTERM'), 0, 'A replica did not shut down cleanly');
      await scene.replace(replica);
    }
    assert.ok(scene.audience.drops > 4000, `Only ${scene.audience.drops} sockets were dropped`);
    return `3 clean exits; ${scene.audience.drops} sockets dropped`;
  },
};

export const trimmedFeed: Scenario = {
  name: 'The change feed is trimmed',
  startRedis: startSingle,
  async strike({ redis, replicas, load }) {
    const [node] = redis.nodes as [RedisNode];
    const [sleeper, other] = replicas as [Replica, Replica];
    process.kill(sleeper.pid, 'SIGSTOP');
    const known = new Set(await feedVersions(node));
    for (let i = 0; i < 5; i++) await load.drain(undefined, other.url);
    const unseen = (await feedVersions(node)).filter((version) => !known.has(version));
    await node.call('XTRIM', DESK_FEED, 'MAXLEN', 1);
    const left = await feedVersions(node);
    process.kill(sleeper.pid, 'SIGCONT');
    const missed = unseen.filter((version) => !left.includes(version)).length;
    assert.ok(missed > 0, 'The replica missed nothing');
    return `${missed} changes trimmed before a frozen replica read them`;
  },
};
