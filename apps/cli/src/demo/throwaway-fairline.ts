import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { QueueSettings } from '#protocol';

const CLI = fileURLToPath(new URL('../main.js', import.meta.url));

/** `fairline serve` on a free loopback port, with a data folder that lasts as long as it does. */
export class ThrowawayFairline {
  readonly #folder = mkdtempSync(join(tmpdir(), 'fairline-demo-'));
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown>;
  readonly adminTokenFile = join(this.#folder, 'admin-token');
  /** Gives its address. */
  readonly listening: Promise<string>;
  /** Rejects when the server ends. */
  readonly failure: Promise<never>;

  constructor() {
    // The user's own settings could lead the demo to a real Redis.
    const inherited = Object.entries(process.env).filter(([name]) => !/^(FAIRLINE_|REDIS_|HOST$)/.test(name));
    const env = {
      ...Object.fromEntries(inherited),
      PORT: '0',
      FAIRLINE_DATA_DIR: this.#folder,
      FAIRLINE_LOG_LEVEL: 'warn',
    };
    const child = spawn(process.execPath, [CLI, 'serve'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
    this.#child = child;
    this.#exited = once(child, 'exit');
    this.failure = this.#exited.then(() => Promise.reject(new Error('Fairline stopped, so the demo ends.')));
    const announced = new Promise<string>((resolve) => {
      createInterface(child.stdout).on('line', (line) => {
        const url = /^Fairline is listening on (\S+)/.exec(line)?.[1];
        if (url) resolve(url);
        else if (line.startsWith('{')) process.stderr.write(`${line}\n`);
      });
    });
    this.listening = Promise.race([announced, this.failure]);
  }

  get adminToken(): string {
    return readFileSync(this.adminTokenFile, 'utf8').trim();
  }

  async configure(queue: string, settings: Partial<QueueSettings>): Promise<void> {
    const response = await fetch(`${await this.listening}/v1/admin/queues/${queue}`, {
      method: 'PATCH',
      headers: { authorization: `Bearer ${this.adminToken}` },
      body: JSON.stringify(settings),
    });
    if (!response.ok) throw new Error(`Fairline refused the demo's settings: ${await response.text()}`);
  }

  async remove(): Promise<void> {
    this.#child.kill('SIGTERM');
    await this.#exited;
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
