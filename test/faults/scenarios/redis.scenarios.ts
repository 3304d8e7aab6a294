import assert from 'node:assert/strict';
import { type RedisNode, startSingle } from '../../support/redis-topologies.ts';
import { until } from '../../support/wait.ts';
import { isRefused, succeeded } from '../history.ts';
import { errorCount } from '../redis-probes.ts';
import { type RedisBehindCutter, startBehindCutter } from '../reply-cutter.ts';
import type { Scenario } from '../scenario.ts';

export const killedRedis: Scenario = {
  name: 'kill -9 of Redis',
  startRedis: startSingle,
  async strike(scene) {
    const [node] = scene.redis.nodes as [RedisNode];
    for (let i = 0; i < 3; i++) {
      await scene.see(100);
      await node.kill();
      await scene.see(20, isRefused);
      await node.restart();
    }
    return 'Killed 3 times, with 503s each time';
  },
};

export const flushedScripts: Scenario = {
  name: 'SCRIPT FLUSH',
  startRedis: startSingle,
  async strike(scene) {
    const [node] = scene.redis.nodes as [RedisNode];
    for (let i = 0; i < 10; i++) {
      await node.call('SCRIPT', 'FLUSH');
      await scene.see(40);
    }
    const misses = await errorCount(node, 'NOSCRIPT');
    assert.ok(misses > 0, 'No script was missed');
    return `${misses} NOSCRIPT replies`;
  },
};

export const hungRedis: Scenario = {
  name: 'Redis hangs',
  startRedis: startSingle,
  async strike(scene) {
    const [node] = scene.redis.nodes as [RedisNode];
    process.kill(node.pid, 'SIGSTOP');
    const fromMs = performance.now();
    await scene.see(100, isRefused);
    const slowestMs = Math.max(
      ...scene.recorder.since(fromMs).map(({ sentMs, answeredMs }) => answeredMs - sentMs),
    );
    process.kill(node.pid, 'SIGCONT');
    return `Frozen ${((performance.now() - fromMs) / 1000).toFixed(1)} s; slowest 503 took ${(slowestMs / 1000).toFixed(1)} s`;
  },
};

export const cutReplies: Scenario<RedisBehindCutter> = {
  name: 'Replies cut off after the script ran',
  startRedis: startBehindCutter,
  async strike(scene) {
    // What only a join, a bulk join, a drain and a leave send to Redis.
    const marks = ['"visitors"', '"together"', '"count"', '"leave"'];
    const cuts = [...marks, ...marks, ...marks];
    for (const mark of cuts) {
      await scene.redis.cutReplyTo(mark);
      await scene.see(30);
    }
    const found = (): number =>
      scene.recorder.history.filter(({ action, status }) => action === 'join' && status === 200).length;
    let count = cuts.length;
    for (; found() === 0; count++) {
      assert.ok(count < 50, 'No retried join found its ticket already made');
      await scene.redis.cutReplyTo('"visitors"');
      await scene.see(30);
    }
    return `${count} replies cut; ${found()} retried joins found their ticket made`;
  },
};

export const outOfMemory: Scenario = {
  name: 'Redis is out of memory',
  startRedis: startSingle,
  async strike(scene) {
    const [node] = scene.redis.nodes as [RedisNode];
    const used = Number(/used_memory:(\d+)/.exec(await node.call('INFO', 'memory'))?.[1]);
    await node.call('CONFIG', 'SET', 'maxmemory', used + 50_000);
    await until(() => errorCount(node, 'OOM'), 40_000);
    // At the limit itself, each freed buffer lets another join in.
    await node.call('CONFIG', 'SET', 'maxmemory', used >> 1);
    const fromMs = performance.now();
    await Promise.all([
      scene.see(20, (exchange) => exchange.action === 'join' && isRefused(exchange)),
      ...['read', 'drain', 'leave', 'repeat'].map((action) =>
        scene.see(10, (exchange) => exchange.action === action && succeeded(exchange)),
      ),
    ]);
    const meanwhile = scene.recorder.since(fromMs);
    await node.call('CONFIG', 'SET', 'maxmemory', 0);
    assert.deepEqual(
      meanwhile.filter(({ status }) => status === 201),
      [],
      'A join was let in',
    );
    const refused = meanwhile.filter(isRefused);
    assert.deepEqual(
      refused.filter(({ action }) => action !== 'join' && action !== 'bulk'),
      [],
    );
    return `${refused.length} joins refused; every read, drain, leave and repeated join served`;
  },
};
