import type { RedisTopology, TopologyOptions } from '../support/redis-topologies.ts';
import type { ReplicaOptions } from '../support/replica.ts';
import type { Rule } from './checker.ts';
import type { Scene } from './scene.ts';

export interface Scenario<Redis extends RedisTopology = RedisTopology> {
  name: string;
  startRedis(options: TopologyOptions): Promise<Redis>;
  /** How the replicas differ from the plain build. */
  build?: Pick<ReplicaOptions, 'env' | 'lua'>;
  watchers?: number;
  /**
   * Brings the fault about under load, and resolves the moment that it is over, to the proof that it happened.
   * Without proof it rejects.
   */
  strike(scene: Scene<Redis>): Promise<string>;
}

/** A scenario on a build that is wrong on purpose. */
export interface BrokenBuild extends Scenario {
  breaks: Rule;
}

/** Several faults on the first one's Redis, which saves starting servers for each. */
export function inTurn<Redis extends RedisTopology>(
  first: Scenario<Redis>,
  ...others: Scenario[]
): Scenario<Redis> {
  const all = [first, ...others];
  return {
    ...first,
    name: all.map(({ name }) => name).join('; '),
    async strike(scene) {
      const proofs: string[] = [];
      for (const each of all) {
        await scene.see(100);
        proofs.push(await each.strike(scene));
      }
      return proofs.join('. ');
    },
  };
}
