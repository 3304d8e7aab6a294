import { forgetfulJoin, noReplicaAcks } from './scenarios/broken-builds.ts';
import { killedReplica } from './scenarios/process.scenarios.ts';
import { cutReplies, killedRedis, outOfMemory } from './scenarios/redis.scenarios.ts';
import { rewindingFailover } from './scenarios/replication.scenarios.ts';
import { inTurn, type Scenario } from './scenario.ts';
import { runTrial } from './trial.ts';

const SEED = 1;

jest.setTimeout(120_000);

it.each<Scenario>([inTurn(cutReplies, outOfMemory, killedRedis, killedReplica), rewindingFailover])(
  'keeps every promise under load: $name',
  async (scenario) => {
    expect((await runTrial(scenario, SEED)).violations).toEqual([]);
  },
);

it.each([forgetfulJoin, noReplicaAcks])('catches a broken build: $name', async (build) => {
  const { violations } = await runTrial(build, SEED);
  expect(violations.map(({ rule }) => rule)).toContain(build.breaks);
});
