import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { toWireFormat } from '../../bench/load/http.request.ts';
import { bodyOf, QueueApi, send } from '../../support/api.ts';
import { startProcess } from '../../support/processes.ts';
import { ADMIN_TOKEN, PROJECT_ROOT, type Replica, startReplica } from '../../support/replica.ts';
import { until } from '../../support/wait.ts';
import { Crowd, type Tally } from './crowd.ts';

export const HEAP_CAP_MB = 160;
export const MEMORY_BOUND_MB = 512;
export const TIMES_CAPACITY = 5;
/** Of the capacity: the holders' reads, and in ordinary times the joins too. */
const ORDINARY_SHARE = 0.2;

export interface FloodPlan {
  /** The share of the time for which the server may run. */
  cpuShare: number;
  connections: number;
  pipelines: boolean;
  seconds: number;
  /** For measuring the capacity, and for ordinary load before and after. */
  calmSeconds: number;
}

export interface FloodResult {
  capacity: number;
  newcomers: Tally;
  holders: Tally;
  /** The gate, readiness and an admin's read, in turn. */
  exempt: Tally;
  /** Ordinary joins: before the flood, and in each second after it. */
  before: Tally;
  after: Tally[];
  peakMemoryMb: number;
  /** Tickets that Redis holds beyond those acknowledged. */
  surplus: number;
  exitCode: number | null;
}

export function served({ replyMs }: Tally): number[] {
  return Object.entries(replyMs).flatMap(([status, times]) => (status.startsWith('2') ? times : []));
}

async function memoryMb({ url }: Replica): Promise<number> {
  const text = await bodyOf(send<string>('GET', `${url}/metrics`, { token: ADMIN_TOKEN }));
  return Number(/^fairline_process_resident_memory_bytes (\d+)/m.exec(text)?.[1]) / 2 ** 20;
}

async function requestsFor(queue: QueueApi) {
  await queue.create({ joinsPerMinutePerIp: 1e9 });
  const inside = await queue.join();
  await queue.drain(1);
  const { pass = '' } = await queue.read(inside);
  const wire = (method: 'GET' | 'POST', path: string, headers = {}): string =>
    toWireFormat(queue.url, { method, path, headers });
  const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
  return {
    joins: [wire('POST', `/v1/queues/${queue.name}/tickets`)],
    reads: (await queue.fill(2000)).map(({ token }) =>
      wire('GET', `/v1/queues/${queue.name}/ticket`, bearer(token)),
    ),
    exempt: [
      wire('GET', `/v1/gate/${queue.name}/nginx`, { 'fairline-pass': pass }),
      wire('GET', '/readyz'),
      wire('GET', `/v1/admin/queues/${queue.name}`, bearer(ADMIN_TOKEN)),
    ],
  };
}

/** Measures a throttled server's capacity, then offers it five times that. */
export async function flood(plan: FloodPlan): Promise<FloodResult> {
  const replica = await startReplica({ env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_CAP_MB}` } });
  const queue = new QueueApi(replica.url);
  const requests = await requestsFor(queue);
  const crowds = [
    await new Crowd(replica.port, requests.joins).connect(512),
    await new Crowd(replica.port, requests.joins, plan.pipelines).connect(plan.connections),
    await new Crowd(replica.port, requests.reads).connect(1000),
    await new Crowd(replica.port, requests.exempt).connect(100),
  ] as const;
  const [ordinary, newcomers, holders, exempt] = crowds;
  const allAnswered = () => until(() => crowds.every((crowd) => crowd.isAnswered));
  await ordinary.saturate(plan.calmSeconds / 2);
  await allAnswered();
  const { joined: joinedBefore } = await queue.describe();
  const throttle = startProcess(process.execPath, [
    join(PROJECT_ROOT, 'test/load/overload/throttle.ts'),
    String(replica.pid),
    String(plan.cpuShare),
  ]);
  try {
    await throttle.waitFor(/Throttling/);
    const full: Tally[] = [];
    while (full.length < plan.calmSeconds) {
      full.push(await ordinary.saturate(1));
      await allAnswered();
    }
    // The best second, so that a disturbance cannot make the flood smaller.
    const capacity = Math.max(...full.map((tally) => served(tally).length));
    const rate = capacity * ORDINARY_SHARE;
    const before = await ordinary.offer(rate, plan.calmSeconds / 2);

    let peakMemoryMb = 0;
    const endsMs = performance.now() + plan.seconds * 1000;
    const watchMemory = async (): Promise<void> => {
      for (; performance.now() < endsMs; await sleep(250))
        peakMemoryMb = Math.max(peakMemoryMb, await memoryMb(replica));
    };
    const watched = watchMemory();
    const during = await Promise.all([
      newcomers.offer(capacity * TIMES_CAPACITY - rate, plan.seconds),
      holders.offer(rate, plan.seconds),
      exempt.offer(15, plan.seconds),
    ]);
    const after: Tally[] = [];
    while (after.length < plan.calmSeconds) after.push(await ordinary.offer(rate, 1));
    await Promise.all([watched, allAnswered()]);
    await throttle.kill('SIGTERM');

    const acknowledged = [...full, before, during[0], ...after].flatMap(served).length;
    const surplus = (await queue.describe()).joined - joinedBefore - acknowledged;
    const exitCode = await replica.kill('SIGTERM');
    return {
      capacity,
      newcomers: during[0],
      holders: during[1],
      exempt: during[2],
      before,
      after,
      peakMemoryMb,
      surplus,
      exitCode,
    };
  } finally {
    for (const crowd of crowds) crowd.close();
    await throttle.kill('SIGTERM');
    await replica.stop();
  }
}
