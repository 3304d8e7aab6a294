import cluster, { type Worker } from 'node:cluster';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { ExplainedFailure } from '../boot/start-failure.ts';
import { type Assignment, Channel, WORKER_MARK } from './channel.ts';
import { hangUpOnOrphan } from './orphaned-connection.ts';
import { type Reading, WorkerReadings } from './worker-readings.ts';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 5000;
/** A worker that lived this long starts the backoff afresh. */
const STEADY_MS = 10_000;
const METRICS_PATIENCE_MS = 2000;

/** Turns port 0 into a real one, which must stay the same even if every worker dies at once. */
export async function settlePort(host: string, port: number): Promise<number> {
  const probe = createServer((socket) => socket.destroy()).listen(port, host);
  await once(probe, 'listening');
  const address = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return address.port;
}

/** The first process's workers. Node ends a worker whose parent is gone, so none outlives a kill -9. */
export class WorkerPool {
  private readonly channels = new Map<Worker, Channel>();
  private readonly readings = new WorkerReadings();
  private state: 'starting' | 'serving' | 'stopping' = 'starting';

  constructor(
    private readonly assignment: Assignment,
    private readonly logger: Logger,
  ) {}

  /** Resolves once all listen, and rejects with the first failure. */
  async start(count: number): Promise<void> {
    const started = Array.from({ length: count }, (_, slot) => this.fork(slot + 1, FIRST_PAUSE_MS));
    await Promise.all(started);
    if (this.state === 'starting') this.state = 'serving';
  }

  /** Rejects if a worker did not stop cleanly. */
  async stop(signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    this.state = 'stopping';
    const exits = [...this.channels.keys()].map((worker) => {
      worker.process.kill(signal);
      return new Promise((resolve) => worker.once('exit', resolve));
    });
    const codes = await Promise.all(exits);
    if (codes.some(Boolean)) throw new Error('A worker failed while stopping');
  }

  private fork(slot: number, pauseMs: number): Promise<void> {
    const worker = cluster.fork({ [WORKER_MARK]: slot });
    const log = this.logger.child({ worker: slot, workerPid: worker.process.pid });
    const channel = new Channel(worker);
    const bornMs = performance.now();
    this.channels.set(worker, channel);
    hangUpOnOrphan(worker);
    channel.answer('allMetrics', () => this.metrics());
    worker.on('error', (err) => log.debug({ err }, 'Could not reach a worker'));

    return new Promise((resolve, reject) => {
      let listened = false;
      channel.answer('assignment', () => {
        void channel.ask('outcome').then(({ failure }) => {
          if (failure) {
            reject(new ExplainedFailure(failure));
            return worker.process.kill('SIGTERM');
          }
          listened = true;
          log.info('Worker listening');
          resolve();
        });
        return this.assignment;
      });
      worker.once('exit', (code, signal) => {
        this.channels.delete(worker);
        this.readings.retire(worker.id);
        reject(new ExplainedFailure(`A worker ended while starting (${signal || `exit code ${code}`}).`));
        if (this.state === 'stopping' || (this.state === 'starting' && !listened)) return;
        const restartInMs = performance.now() - bornMs > STEADY_MS ? FIRST_PAUSE_MS : pauseMs;
        log.warn({ code, signal, restartInMs }, 'Worker ended');
        void this.replace(slot, restartInMs);
      });
    });
  }

  private async replace(slot: number, pauseMs: number): Promise<void> {
    await sleep(pauseMs);
    if (this.state === 'stopping') return;
    await this.fork(slot, Math.min(2 * pauseMs, LONGEST_PAUSE_MS)).catch(({ message }: Error) => {
      if (this.state !== 'stopping') this.logger.error({ worker: slot }, message);
    });
  }

  private async metrics(): Promise<Reading> {
    const asked = [...this.channels].map(async ([worker, channel]) => {
      const reading = await channel.ask('ownMetrics');
      if (reading && this.channels.has(worker)) this.readings.note(worker.id, reading);
    });
    await Promise.race([Promise.all(asked), sleep(METRICS_PATIENCE_MS)]);
    return this.readings.total();
  }
}
