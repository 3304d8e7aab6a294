import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { QueueApi } from './api.ts';
import { afterExit, startProcess, tempFolder, type TestProcess } from './processes.ts';
import { program } from './programs.ts';
import { cleanEnv, CLI, listeningUrl, PROJECT_ROOT } from './replica.ts';

export interface StandaloneServer extends TestProcess {
  url: string;
  demo: QueueApi;
}

/** A working folder in which `fairline serve` runs as a new user runs it: on its own local Redis. */
export class Standalone {
  readonly #folder = tempFolder();
  readonly #started: TestProcess[] = [];
  readonly #dismissGuard: () => void;
  readonly cwd = this.#folder.path;
  readonly dataDir: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(dataDirName?: string) {
    this.dataDir = join(this.cwd, dataDirName ?? '.fairline');
    this.#env = { ...cleanEnv(), PORT: '0', FAIRLINE_DATA_DIR: dataDirName };
    this.#dismissGuard = afterExit('kill -9 "$(cat "$1")"', join(this.dataDir, 'redis/redis.pid'));
  }

  read(name: string): string {
    return readFileSync(join(this.dataDir, name), 'utf8').trim();
  }

  get redisPid(): number {
    // A half-written file must not become 0, which as a signal's target means the whole process group.
    return Number.parseInt(this.read('redis/redis.pid'));
  }

  /** Starts it without waiting, for a start that should fail. */
  launch(env: NodeJS.ProcessEnv = {}, bin = join(PROJECT_ROOT, CLI)): TestProcess {
    const options = { cwd: this.cwd, env: { ...this.#env, ...env } };
    const server = startProcess(process.execPath, [bin, 'serve'], options);
    this.#started.push(server);
    return server;
  }

  async start(env: NodeJS.ProcessEnv = {}, bin?: string): Promise<StandaloneServer> {
    const server = this.launch(env, bin);
    const url = await listeningUrl(server);
    return {
      ...server,
      url,
      demo: new QueueApi(url, 'demo', env.FAIRLINE_ADMIN_TOKEN ?? this.read('admin-token')),
    };
  }

  async dispose(): Promise<void> {
    await Promise.all(this.#started.map((server) => server.kill('SIGTERM')));
    try {
      process.kill(this.redisPid, 'SIGKILL');
    } catch {
      // Only a killed Fairline leaves a Redis behind.
    }
    this.#dismissGuard();
    this.#folder.remove();
  }
}

/** Runs the banner's shell lines as they are, and parses each line that they print. */
export async function pasteBanner(server: TestProcess, env: NodeJS.ProcessEnv = {}): Promise<unknown[]> {
  await server.waitFor(/\/drain.*\n/);
  const script = server.output().match(/^ {2}.*curl .*$/gm) ?? [];
  const { stdout } = await promisify(execFile)('sh', ['-ec', script.join('\n')], {
    cwd: '/',
    env: { ...(await curlEnv()), ...env },
  });
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as unknown);
}

async function curlEnv(): Promise<NodeJS.ProcessEnv> {
  const { PATH, LD_LIBRARY_PATH } = (await program('curl')).env;
  return { PATH, LD_LIBRARY_PATH };
}

/** What `pasteBanner` gives on an empty demo queue: a rank, then a drain. */
export const FIRST_VISITOR_SERVED = [
  { state: 'waiting', rank: 1 },
  { admitted: [{ state: 'admitted' }], waiting: 0 },
];
