import { freePort, startProcess, tempFolder, type TestProcess } from './processes.ts';
import { program } from './programs.ts';

export interface PrivateRedis {
  url: string;
  port: number;
  /** Changes with each restart. */
  readonly pid: number;
  /** SIGKILL. Its files stay. */
  kill: () => Promise<void>;
  /** Kills it if it runs, and starts it on the same port and files. */
  restart: () => Promise<void>;
  stop: () => Promise<void>;
}

/** A Redis of the caller's own, on loopback. It keeps nothing on disk unless `args` say so. */
export async function startRedis({ args = [] }: { args?: string[] } = {}): Promise<PrivateRedis> {
  const { path, env } = await program('redis-server');
  const folder = tempFolder();
  const port = await freePort();
  const launch = async (): Promise<TestProcess> => {
    const settings = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', ...args];
    const started = startProcess(path, settings, { env, cwd: folder.path });
    await started.waitFor(/ready to accept connections/i);
    return started;
  };
  let server = await launch();
  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    get pid() {
      return server.pid;
    },
    async kill() {
      await server.kill();
    },
    async restart() {
      await server.kill();
      server = await launch();
    },
    async stop() {
      await server.kill();
      folder.remove();
    },
  };
}

/** The Redis in REDIS_URL, or else a private one. It may be shared: use unique queue names and never flush it. */
export async function testRedis(): Promise<Pick<PrivateRedis, 'url' | 'stop'>> {
  const url = process.env.REDIS_URL;
  return url ? { url, stop: () => Promise.resolve() } : startRedis();
}
