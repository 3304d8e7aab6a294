import { execFileSync } from 'node:child_process';
import { readFileSync, statfsSync } from 'node:fs';
import { arch, availableParallelism, tmpdir, totalmem } from 'node:os';
import type { Redis } from 'ioredis';

/** Linux reports a process's CPU time in hundredths of a second. */
const TICK_US = 10_000;
const TMPFS_MAGIC = 0x01021994;

export interface Machine {
  description: string;
  serverCore: number;
  loadCore: number;
  /** Every core that this process may use, as taskset lists them. */
  allCores: string;
}

export function field(text: string, name: string): string {
  const value = new RegExp(`^\\s*${name}:\\s*(.+)`, 'm').exec(text)?.[1];
  if (value === undefined) throw new Error(`Found no "${name}" in:\n${text}`);
  return value;
}

/** Describes the hardware, and picks the first and the last core that this process may use. */
export function inspectMachine(): Machine {
  const count = availableParallelism();
  if (process.platform !== 'linux' || count < 2) {
    throw new Error(
      'The benchmark needs Linux and two cores: one for the server, one for Redis and the load',
    );
  }
  const allCores = field(readFileSync('/proc/self/status', 'utf8'), 'Cpus_allowed_list');
  const cores = allCores.split(/[,-]/);
  const lscpu = execFileSync('lscpu', { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } });
  const memoryGiB = Math.round(totalmem() / 2 ** 30);
  return {
    description: `${count} cores of ${field(lscpu, 'Model name')} (${arch()}), ${memoryGiB} GiB`,
    serverCore: Number(cores[0]),
    loadCore: Number(cores.at(-1)),
    allCores,
  };
}

export function requireDisk(): void {
  if (statfsSync(tmpdir()).type === TMPFS_MAGIC) {
    throw new Error(`${tmpdir()} is in memory, where fsync costs nothing. Set TMPDIR to a folder on a disk.`);
  }
}

/** Pins every thread of a process. Its later threads and children inherit the core. */
export function pin(pid: number, core: number | string): void {
  execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', String(core), String(pid)]);
}

export function processCpuUs(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The name, in brackets, may hold spaces. User and system time are the 12th and 13th fields after it.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return (Number(fields[11]) + Number(fields[12])) * TICK_US;
}

export async function redisCpuUs(redis: Redis): Promise<number> {
  const info = await redis.info('cpu');
  return (Number(field(info, 'used_cpu_user')) + Number(field(info, 'used_cpu_sys'))) * 1e6;
}
