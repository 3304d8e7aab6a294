import { explainStartFailure } from '../boot/start-failure.ts';
import type { Environment } from '../config/environment.ts';
import { type Assignment, Channel } from './channel.ts';
import type { MetricsExchange } from './worker-readings.ts';

/** Serves what the first process assigns. A failed start is left to it to report, once for all workers. */
export function runWorker(
  env: Environment,
  listen: (assignment: Assignment, metrics: MetricsExchange) => Promise<unknown>,
): void {
  const channel = new Channel(process as Required<NodeJS.Process>);
  const metrics: MetricsExchange = {
    offer: (read) => channel.answer('ownMetrics', read),
    total: () => channel.ask('allMetrics'),
  };
  const outcome = channel
    .ask('assignment')
    .then((assignment) => listen(assignment, metrics))
    .then(
      () => ({}),
      (error: unknown) => ({ failure: explainStartFailure(error, env) }),
    );
  channel.answer('outcome', () => outcome);
}
