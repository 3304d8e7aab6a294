import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import type { Profiler as V8 } from 'node:inspector';
import { resolve } from 'node:path';
import { until } from '../../support/wait.ts';

const RECORDING = resolve('recording.cpuprofile');

/** What a server must be started with to be profiled. */
export const PROFILER_ENV = {
  NODE_OPTIONS: `--import=${import.meta.resolve('./profiler.preload.ts')}`,
  BENCH_PROFILE_FILE: RECORDING,
};

async function signalAndAwait(pid: number, sign: string): Promise<void> {
  rmSync(sign, { force: true });
  process.kill(pid, 'SIGUSR2');
  await until(() => existsSync(sign));
}

/** Saves a CPU profile of the server while `work` runs. */
export async function profiled<Result>(
  pid: number,
  file: string,
  work: () => Promise<Result>,
): Promise<Result> {
  await signalAndAwait(pid, `${RECORDING}.part`);
  try {
    return await work();
  } finally {
    await signalAndAwait(pid, RECORDING);
    renameSync(RECORDING, file);
  }
}

function nameOf({ callFrame: { functionName, url, lineNumber } }: V8.ProfileNode): string {
  const file = url.replace(/.*\/(node_modules|dist)\//, '');
  return `${functionName || '(anonymous)'}${file && ` ${file}:${lineNumber + 1}`}`;
}

/** Each function's share of the samples in which it was itself running, largest first. */
export function selfTimes(file: string): [name: string, share: number][] {
  const { nodes } = JSON.parse(readFileSync(file, 'utf8')) as V8.Profile;
  const hits = (group: V8.ProfileNode[]): number =>
    group.reduce((sum, { hitCount = 0 }) => sum + hitCount, 0);
  const total = hits(nodes);
  return [...Map.groupBy(nodes, nameOf)]
    .map(([name, group]): [string, number] => [name, hits(group) / total])
    .sort(([, a], [, b]) => b - a);
}
