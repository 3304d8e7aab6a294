import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Program } from './program.ts';
import { type SocketAddress, socketAddress } from './socket-address.ts';
import { sendCommand } from './socket-command.ts';

const SOCKET_FILE = 'redis.sock';
const PID_FILE = 'redis.pid';
const LOG_FILE = 'redis.log';
const STOP_TIMEOUT_MS = 5_000;
const RESTART_DELAY_MS = { first: 100, longest: 5_000 };

/** Paths are relative to the child's working folder, which keeps the socket's name short. */
const SETTINGS = Object.entries({
  port: '0',
  unixsocket: SOCKET_FILE,
  unixsocketperm: '600',
  pidfile: PID_FILE,
  logfile: LOG_FILE,
  save: '',
  appendonly: 'yes',
  appendfsync: 'always',
  'maxmemory-policy': 'noeviction',
}).flatMap(([name, value]) => [`--${name}`, value]);

export interface LocalRedisOptions {
  program: Program;
  /** The caller must be this folder's only user: a Redis found running in it is taken for a leftover. */
  folder: string;
  warn: (message: string) => void;
}

/** A durable Redis as a child process, started again whenever it dies. */
export class LocalRedis {
  readonly #program: Program;
  readonly #folder: string;
  readonly #warn: (message: string) => void;
  readonly #address: SocketAddress;
  #child: { process: ChildProcess; ended: Promise<string> } | undefined;
  #stopping = false;

  constructor({ program, folder, warn }: LocalRedisOptions) {
    this.#program = program;
    this.#folder = resolve(folder);
    this.#warn = warn;
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    this.#address = socketAddress(join(this.#folder, SOCKET_FILE));
  }

  get socketPath(): string {
    return this.#address.path;
  }

  /** Resolves once Redis has loaded its data. Call `stop` even if this rejects. */
  async start(): Promise<void> {
    await this.#stopLeftover();
    rmSync(join(this.#folder, LOG_FILE), { force: true });
    await this.#launch();
    void this.#supervise();
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    const child = this.#child;
    child?.process.kill('SIGTERM');
    // Every acknowledged write is already on disk, so the impatient end loses nothing.
    const impatience = setTimeout(() => child?.process.kill('SIGKILL'), STOP_TIMEOUT_MS);
    await child?.ended;
    clearTimeout(impatience);
    this.#address.release();
  }

  /** Two servers appending to one file would corrupt it, and only a child of ours can be watched. */
  async #stopLeftover(): Promise<void> {
    const { kind } = await sendCommand(this.socketPath, 'SHUTDOWN', STOP_TIMEOUT_MS);
    if (kind === 'absent') return;
    if (kind !== 'closed') {
      const pidFile = join(this.#folder, PID_FILE);
      throw new Error(
        `A Redis left by an earlier run does not stop. End it; its process id is in ${pidFile}.`,
      );
    }
    this.#warn('Took over from the local Redis that an earlier run left behind.');
  }

  async #launch(): Promise<void> {
    if (this.#stopping) return;
    // Detached, or Ctrl-C would stop Redis under the requests that are still being finished.
    const child = spawn(this.#program.path, SETTINGS, {
      cwd: this.#folder,
      env: this.#program.env,
      detached: true,
      stdio: 'ignore',
    });
    let ending: string | undefined;
    const ended = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(error.message));
      child.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
    }).then((how) => (ending = how));
    this.#child = { process: child, ended };

    // No deadline: loading takes as long as the data is large, and Redis exits if it cannot.
    while (ending === undefined) {
      const outcome = await sendCommand(this.socketPath, 'PING', 1_000);
      if (outcome.kind === 'reply' && outcome.text === '+PONG') return;
      await sleep(20);
    }
    throw new Error(`The local Redis did not start (${ending}). ${this.#endOfLog()}`);
  }

  async #supervise(): Promise<void> {
    let delayMs = RESTART_DELAY_MS.first;
    for (;;) {
      const since = performance.now();
      const how = await this.#child?.ended;
      if (this.#stopping) return;
      if (performance.now() - since > RESTART_DELAY_MS.longest) delayMs = RESTART_DELAY_MS.first;
      this.#warn(`The local Redis ended (${how}); starting it again in ${delayMs} ms.`);
      await sleep(delayMs, undefined, { ref: false });
      await this.#launch().catch((error: unknown) => this.#warn((error as Error).message));
      delayMs = Math.min(delayMs * 2, RESTART_DELAY_MS.longest);
    }
  }

  #endOfLog(): string {
    const file = join(this.#folder, LOG_FILE);
    const lines = readFileSync(file, { encoding: 'utf8', flag: 'a+' }).trimEnd().split('\n');
    return [`The end of ${file}:`, ...lines.slice(-5)].join('\n');
  }
}
