import { existsSync, readFileSync, rmSync } from 'node:fs';
import type { Profiler as V8 } from 'node:inspector';
import { until } from '../../support/wait.ts';

export interface Profiler {
  /** What the server must be started with. */
  env: Record<string, string>;
  start(pid: number): Promise<void>;
  stop(pid: number): Promise<void>;
  /** Each function's share of the samples in which it was itself running, largest first. */
  selfTimes(): [name: string, share: number][];
}

function nameOf({ callFrame: { functionName, url, lineNumber } }: V8.ProfileNode): string {
  const file = url.replace(/.*\/(node_modules|dist)\//, '');
  return `${functionName || '(anonymous)'}${file && ` ${file}:${lineNumber + 1}`}`;
}

export function createProfiler(file: string): Profiler {
  const partFile = `${file}.part`;
  const signalAndAwait = async (pid: number, sign: string): Promise<void> => {
    rmSync(sign, { force: true });
    process.kill(pid, 'SIGUSR2');
    await until(() => existsSync(sign));
  };
  return {
    env: {
      NODE_OPTIONS: `--import=${import.meta.resolve('./profiler.preload.ts')}`,
      BENCH_PROFILE_FILE: file,
    },
    start: (pid) => signalAndAwait(pid, partFile),
    stop: (pid) => signalAndAwait(pid, file),
    selfTimes() {
      const { nodes } = JSON.parse(readFileSync(file, 'utf8')) as V8.Profile;
      const hits = (group: V8.ProfileNode[]): number =>
        group.reduce((sum, { hitCount = 0 }) => sum + hitCount, 0);
      const total = hits(nodes);
      return [...Map.groupBy(nodes, nameOf)]
        .map(([name, group]): [string, number] => [name, hits(group) / total])
        .sort(([, a], [, b]) => b - a);
    },
  };
}
