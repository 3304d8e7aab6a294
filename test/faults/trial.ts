import { TICKET_STATES, type Ticket } from '#protocol';
import { bodyOf, type QueueApi } from '../support/api.ts';
import type { RedisNode } from '../support/redis-topologies.ts';
import { until } from '../support/wait.ts';
import { PUSHED_WITHIN_MS, type Settling } from './audience.ts';
import { checkQueue, type Rule, type Violation } from './checker.ts';
import type { Exchange, FinalQueue } from './history.ts';
import type { Scenario } from './scenario.ts';
import { Scene } from './scene.ts';

const REDIS_ARGS = [
  ...['--appendonly', 'yes', '--appendfsync', 'always'],
  ...['--latency-tracking-info-percentiles', '95'],
];
const CALM_REQUESTS = 300;
const LONGEST_SCRIPT_MS = 10;

export interface Outcome extends Omit<Settling, 'wrong'> {
  proof: string;
  history: Exchange[];
  tickets: number;
  watchers: number;
  scriptP95Ms: number;
  violations: Violation[];
}

async function ticketsOf(queue: QueueApi): Promise<Ticket[]> {
  return (await Promise.all(TICKET_STATES.map((state) => queue.list(state)))).flat();
}

async function finalStateOf(queue: QueueApi): Promise<FinalQueue> {
  const { name, settings, joined, counts } = await queue.describe();
  const tickets = await ticketsOf(queue);
  const { repaired } = await bodyOf(queue.admin<{ repaired: number }>('POST', '/audit'));
  return { name, capacity: settings.capacity, joined, counts, tickets, repaired };
}

/** Redis times a call by the wall clock, so on a shared core the slowest few measure the scheduler. */
async function scriptP95Ms(nodes: RedisNode[]): Promise<number> {
  const reports = await Promise.all(nodes.map(({ call }) => call('INFO', 'latencystats').catch(() => '')));
  const times = [...reports.join().matchAll(/usec_evalsha:p95=([\d.]+)/g)].map(([, us]) => Number(us) / 1000);
  if (times.length === 0) throw new Error('No Redis has timed a script');
  return Math.max(...times);
}

/** Stops the load, and lets the line and then the screens come to rest. */
async function rest(scene: Scene): Promise<Settling> {
  const recoveredMs = performance.now();
  await scene.load.stop();
  const [, sale] = scene.queues as [QueueApi, QueueApi];
  await until(async () => {
    const { counts, settings } = await sale.describe();
    return counts.admitted >= (settings.capacity ?? 0);
  });
  return scene.audience.settle(recoveredMs, async () =>
    (await Promise.all(scene.queues.map(ticketsOf))).flat(),
  );
}

function pushFaults({ wrong, exactMs }: Settling): string[] {
  return exactMs > PUSHED_WITHIN_MS
    ? [...wrong, `the last rank came after ${Math.round(exactMs)} ms`]
    : wrong;
}

async function play(scenario: Scenario, scene: Scene): Promise<Outcome> {
  await scene.populate(scenario.watchers ?? 80);
  scene.load.start();
  await scene.see(CALM_REQUESTS);
  const proof = await scenario.strike(scene);
  const afterFault = await rest(scene);

  // A process that recovered only in part shows it once the line moves again.
  scene.load.start();
  await scene.see(CALM_REQUESTS);
  const atEnd = await rest(scene);
  for (const replica of scene.replicas) await scene.load.drain(undefined, replica.url);
  await scene.load.readAll();

  const { history } = scene.recorder;
  const finals = await Promise.all(scene.queues.map((queue) => until(() => finalStateOf(queue))));
  const p95Ms = await scriptP95Ms(scene.redis.nodes);
  const breaches = (rule: Rule, details: string[]): Violation[] =>
    details.map((detail) => ({ rule, detail }));
  return {
    proof,
    history,
    exactMs: afterFault.exactMs,
    reconnectedMs: afterFault.reconnectedMs,
    tickets: finals.reduce((sum, { joined }) => sum + joined, 0),
    watchers: scene.audience.size,
    scriptP95Ms: p95Ms,
    violations: [
      ...finals.flatMap((final) => checkQueue(history, final)),
      ...breaches('pushed', [afterFault, atEnd].flatMap(pushFaults)),
      ...breaches('bounded', p95Ms > LONGEST_SCRIPT_MS ? [`1 script in 20 took ${p95Ms} ms`] : []),
      ...breaches('errors', scene.loggedErrors()),
    ],
  };
}

/** Plays one scenario on servers of its own. The seed fixes each actor's choices, but not how they interleave. */
export async function runTrial(scenario: Scenario, seed: number): Promise<Outcome> {
  const redis = await scenario.startRedis({ args: REDIS_ARGS });
  try {
    const scene = await Scene.open(redis, scenario.build ?? {}, seed);
    return await play(scenario, scene).finally(() => scene.close());
  } finally {
    await redis.stop();
  }
}
