import { cpSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startProcess, tempFolder, type TestProcess } from './processes.ts';
import { testRedis } from './redis.ts';

export const ADMIN_TOKEN = 'test-admin-token-0123456789';
export const SECRET = 'test-secret-0123456789-0123456789-0123456789';
export const PROJECT_ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = 'dist/apps/cli/src/main.js';

export interface ReplicaOptions {
  /** Without it the replica gets a `testRedis()`, which ends with `stop()`. */
  redisUrl?: string;
  /** Overrides; undefined unsets a variable. */
  env?: NodeJS.ProcessEnv;
  port?: number;
  /** Replacement source by path below libs/queue/lua, such as `lib/clock.lua`. */
  lua?: Record<string, string>;
}

export interface Replica extends TestProcess {
  url: string;
  port: number;
  /** SIGTERM, then removes what was made for it. */
  stop: () => Promise<void>;
}

/** This process's environment without anything that configures Fairline. */
export function cleanEnv(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(FAIRLINE_|REDIS_|HOST$|PORT$)/.test(name)),
  );
}

/** Waits for the banner of `fairline serve` and gives the address in it. */
export async function listeningUrl(server: TestProcess): Promise<string> {
  const [url] = await server.waitFor(/(?<=Fairline is listening on )\S+(?=\n)/);
  return url;
}

/** The built `fairline serve`, on loopback. */
export async function startReplica({ redisUrl, env, port = 0, lua }: ReplicaOptions = {}): Promise<Replica> {
  const redis = redisUrl === undefined ? await testRedis() : undefined;
  const copy = lua && copyWithLua(lua);
  const server = startProcess(process.execPath, [join(copy?.path ?? PROJECT_ROOT, CLI), 'serve'], {
    env: {
      ...cleanEnv(),
      PORT: String(port),
      REDIS_URL: redisUrl ?? redis?.url,
      FAIRLINE_SECRET: SECRET,
      FAIRLINE_ADMIN_TOKEN: ADMIN_TOKEN,
      ...env,
    },
  });
  const stop = async (): Promise<void> => {
    await server.kill('SIGTERM');
    await redis?.stop();
    copy?.remove();
  };
  try {
    const url = await listeningUrl(server);
    return { ...server, url, port: Number(new URL(url).port), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function copyWithLua(lua: Record<string, string>): ReturnType<typeof tempFolder> {
  const copy = tempFolder();
  for (const name of ['dist', 'package.json']) {
    cpSync(join(PROJECT_ROOT, name), join(copy.path, name), { recursive: true });
  }
  symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(copy.path, 'node_modules'));
  for (const [name, source] of Object.entries(lua)) {
    const file = join(copy.path, 'dist/libs/queue/lua', name);
    if (!existsSync(file)) throw new Error(`The build has no ${name} to replace`);
    writeFileSync(file, source);
  }
  return copy;
}
