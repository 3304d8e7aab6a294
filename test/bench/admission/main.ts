// Times automatic admission by the wall clock, with three replicas on a Redis of their own.
import { QueueApi } from '../../support/api.ts';
import { startRedis } from '../../support/redis.ts';
import { startReplica } from '../../support/replica.ts';
import { inspectMachine } from '../machine.ts';
import { measureAbsence } from './absence.measure.ts';
import type { OpenQueue } from './figure.ts';
import { measureOpenings } from './opening.measure.ts';
import { measureRates } from './rate.measure.ts';
import { measureRefill } from './refill.measure.ts';

const { description } = inspectMachine();
const redis = await startRedis();
const start = { redisUrl: redis.url };
const [a, b, c] = await Promise.all([startReplica(start), startReplica(start), startReplica(start)]);
const queues: QueueApi[] = [];

const open: OpenQueue = async (settings) => {
  const queue = new QueueApi(a.url);
  await queue.create(settings);
  queues.push(queue);
  return [queue, queue.via(b), queue.via(c)];
};

try {
  console.log(`Three replicas, Redis without persistence and the load share ${description}.\n`);
  console.log('| Figure | Measured | Target | Met |\n| --- | --- | --- | --- |');
  for (const measure of [measureRefill, measureRates, measureAbsence, measureOpenings]) {
    for (const { name, measured, target } of await measure(open)) {
      console.log(
        `| ${name} | ${measured} | ${target ? `${target.text} | ${target.met ? 'yes' : 'NO'}` : '|'} |`,
      );
      if (target?.met === false) process.exitCode = 1;
    }
    for (const queue of queues.splice(0)) await queue.destroy();
  }
} finally {
  await Promise.all([a.stop(), b.stop(), c.stop()]);
  await redis.stop();
}
