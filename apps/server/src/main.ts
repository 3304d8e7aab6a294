import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import { banner, DEMO_QUEUE, localOrigin } from './boot/banner.ts';
import { Lifetime } from './boot/lifetime.ts';
import { explainStartFailure } from './boot/start-failure.ts';
import { openStorage } from './boot/storage.ts';
import { type Environment, readEnvironment, unknownVariables } from './config/environment.ts';

/** Its presence in the data folder keeps a deleted demo queue from coming back. */
const FIRST_START_FILE = 'first-start';
/** Tells the other `fairline` commands where the folder's server listens. */
const SERVER_FILE = 'server.json';
/** Read by those commands, which often share a shell with the server. */
const CLI_VARIABLE = 'FAIRLINE_URL';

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
  for (const name of unknownVariables(process.env).filter((each) => each !== CLI_VARIABLE))
    logger.warn(`${name} is not a Fairline variable and is ignored.`);

  const lifetime = new Lifetime(logger);
  try {
    await start(env, logger, lifetime);
  } catch (error) {
    if (lifetime.ending) return;
    logger.debug({ err: error }, 'Could not start');
    process.stderr.write(`${explainStartFailure(error, env)}\n`);
    await lifetime.end(1);
  }
}

async function start(env: Environment, logger: Logger, lifetime: Lifetime): Promise<void> {
  const { folder, adminTokenFile, ...storage } = await openStorage(env, logger, lifetime);
  // Nest takes most of a second to load, which a start that fails earlier need not wait for.
  const { startServer } = await import('./server.ts');
  const server = await startServer({
    ...storage,
    host: env.HOST,
    port: env.PORT,
    publicUrl: env.FAIRLINE_PUBLIC_URL,
    replicaAcks: env.FAIRLINE_REPLICA_ACKS,
    trustProxy: env.FAIRLINE_TRUST_PROXY,
    logger,
  });
  lifetime.defer(() => server.close());
  folder?.write(
    SERVER_FILE,
    `${JSON.stringify({ url: localOrigin(env.HOST, server.port), pid: process.pid })}\n`,
  );
  lifetime.defer(() => folder?.remove(SERVER_FILE));

  const madeDemo = folder !== undefined && !folder.has(FIRST_START_FILE);
  if (madeDemo) {
    await server.ensureQueue(DEMO_QUEUE);
    folder.write(FIRST_START_FILE, `${new Date().toISOString()}\n`);
  }
  process.stdout.write(banner({ host: env.HOST, port: server.port, adminTokenFile, madeDemo }));
}
