import cluster from 'node:cluster';
import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import { defaultSettings } from '#protocol';
import type { RedisAddress } from '#queue';
import { banner, DEMO_QUEUE, localOrigin } from './boot/banner.ts';
import { Lifetime } from './boot/lifetime.ts';
import { explainStartFailure } from './boot/start-failure.ts';
import { openStorage } from './boot/storage.ts';
import { type Environment, readEnvironment, unknownVariables } from './config/environment.ts';
import { limitsOf, openFileLimit } from './overload/limits.ts';
import { type Assignment, WORKER_MARK } from './workers/channel.ts';
import type { MetricsExchange } from './workers/worker-readings.ts';
import { runWorker } from './workers/worker.ts';

/** Its presence in the data folder keeps a deleted demo queue from coming back. */
const FIRST_START_FILE = 'first-start';
/** Tells the other `fairline` commands where the folder's server listens. */
const SERVER_FILE = 'server.json';
/** Read by those commands, which often share a shell with the server. */
const CLI_VARIABLE = 'FAIRLINE_URL';

interface Boot {
  env: Environment;
  logger: Logger;
  lifetime: Lifetime;
}

/** Serves until a signal ends the process. Rejects if the environment is wrong. */
export async function serve(): Promise<void> {
  const env = readEnvironment(process.env);
  const logger = pino(
    {
      level: env.FAIRLINE_LOG_LEVEL,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      // ioredis attaches the failed command to its errors, and that of AUTH holds the password.
      redact: ['err.command.args'],
    },
    destination({ sync: true }),
  );
  const lifetime = new Lifetime(logger);
  const boot = { env, logger, lifetime };
  // A process manager may run Fairline as a worker of its own.
  if (cluster.isWorker && process.env[WORKER_MARK])
    return runWorker(env, (assignment, metrics) => listen(boot, assignment, metrics));

  for (const name of unknownVariables(process.env).filter((each) => each !== CLI_VARIABLE))
    logger.warn(`${name} is not a Fairline variable and is ignored.`);
  try {
    await start(boot);
  } catch (error) {
    if (lifetime.ending) return;
    logger.debug({ err: error }, 'Could not start');
    process.stderr.write(`${explainStartFailure(error, env)}\n`);
    await lifetime.end(1);
  }
}

async function start(boot: Boot): Promise<void> {
  const { env, logger, lifetime } = boot;
  const { folder, adminTokenFile, ...storage } = await openStorage(env, logger, lifetime);
  const serving = env.FAIRLINE_WORKERS > 1 ? startWorkers : listen;
  const port = await serving(boot, { ...storage, port: env.PORT });
  folder?.write(SERVER_FILE, `${JSON.stringify({ url: localOrigin(env.HOST, port), pid: process.pid })}\n`);
  lifetime.defer(() => folder?.remove(SERVER_FILE));

  const madeDemo = folder !== undefined && !folder.has(FIRST_START_FILE);
  if (madeDemo) {
    await createDemoQueue(storage.redis, logger);
    folder.write(FIRST_START_FILE, `${new Date().toISOString()}\n`);
  }
  process.stdout.write(banner({ host: env.HOST, port, adminTokenFile, madeDemo }));
}

/** Serves in this process, and gives the port. */
async function listen(
  { env, logger, lifetime }: Boot,
  assignment: Assignment,
  workerMetrics?: MetricsExchange,
): Promise<number> {
  // Nest takes most of a second to load, which a start that fails earlier need not wait for.
  const { startServer } = await import('./server.ts');
  const server = await startServer({
    ...assignment,
    host: env.HOST,
    publicUrl: env.FAIRLINE_PUBLIC_URL,
    replicaAcks: env.FAIRLINE_REPLICA_ACKS,
    trustProxy: env.FAIRLINE_TRUST_PROXY,
    limits: limitsOf(env, openFileLimit()),
    workerMetrics,
    logger,
  });
  lifetime.defer(() => server.close());
  return server.port;
}

async function startWorkers({ env, logger, lifetime }: Boot, assignment: Assignment): Promise<number> {
  const { settlePort, WorkerPool } = await import('./workers/worker-pool.ts');
  const port = await settlePort(env.HOST, assignment.port);
  const pool = new WorkerPool({ ...assignment, port }, logger);
  // Steps run last first, so this one meets only the workers that missed the deadline.
  lifetime.defer(() => pool.stop('SIGKILL'));
  lifetime.defer(() => pool.stop('SIGTERM'));
  await pool.start(env.FAIRLINE_WORKERS);
  return port;
}

async function createDemoQueue(address: RedisAddress, log: Logger): Promise<void> {
  const { QueueStore } = await import('#queue');
  const store = await QueueStore.open({ address, replicaAcks: 0, log });
  await store.queues.create(DEMO_QUEUE, defaultSettings(DEMO_QUEUE)).finally(() => store.close());
}
