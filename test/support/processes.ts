import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { until } from './wait.ts';

export interface TestProcess {
  pid: number;
  /** Standard output and error so far. */
  output: () => string;
  /** The first match in the output. Rejects, with the output, if the process ends without one. */
  waitFor: (pattern: RegExp, timeoutMs?: number) => Promise<RegExpExecArray>;
  /** Resolves to the exit code, or to null after a fatal signal. */
  exited: () => Promise<number | null>;
  /** Sends the signal, SIGKILL unless told, and waits for the end. */
  kill: (signal?: NodeJS.Signals) => Promise<number | null>;
}

/**
 * Runs a shell command when this process ends, however it ends, unless the returned function is called first.
 * Exit handlers run neither in jest's sandbox nor after SIGKILL, but a pipe always closes.
 */
export function afterExit(command: string, argument: string): () => void {
  const guard = spawn('/bin/sh', ['-c', `read -r _; ${command}`, 'sh', argument], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  guard.unref();
  (guard.stdin as Socket).unref();
  return () => void guard.kill('SIGKILL');
}

/** Starts a process that neither outlives this one nor keeps it alive. */
export function startProcess(path: string, args: string[], options: SpawnOptions = {}): TestProcess {
  const child = spawn(path, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  let ended = false;
  child.on('error', (error) => (output += String(error)));
  const { pid } = child;
  if (pid === undefined) throw new Error(`Could not start ${path}`);
  child.once('exit', afterExit('kill -9 "$1"', String(pid)));
  const closed = new Promise<number | null>((resolve) => child.once('close', resolve));
  child.once('close', () => (ended = true));
  const pipes = [child.stdout, child.stderr] as Socket[];
  for (const pipe of pipes) pipe.setEncoding('utf8').on('data', (text: string) => (output += text));
  for (const handle of [child, ...pipes]) handle.unref();

  const exited = (): Promise<number | null> => {
    if (!ended) for (const handle of [child, ...pipes]) handle.ref();
    return closed;
  };
  return {
    pid,
    exited,
    output: () => output,
    kill(signal = 'SIGKILL') {
      child.kill(signal);
      return exited();
    },
    async waitFor(pattern, timeoutMs = 45_000) {
      await until(() => ended || pattern.test(output), timeoutMs).catch(() => child.kill('SIGKILL'));
      const match = pattern.exec(output);
      if (!match) throw new Error(`${path} never printed ${String(pattern)}:\n${output}`);
      return match;
    },
  };
}

/** A new empty folder, gone at the latest when this process ends. */
export function tempFolder(): { path: string; remove: () => void } {
  const path = mkdtempSync(join(tmpdir(), 'fairline-'));
  const dismiss = afterExit('sleep 1; rm -rf "$1"', path);
  return {
    path,
    remove() {
      rmSync(path, { recursive: true, force: true });
      dismiss();
    },
  };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
