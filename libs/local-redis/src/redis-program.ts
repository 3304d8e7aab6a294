import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { type DebianRecipe, unpackProgram } from './debian-packages.ts';
import { findOnPath, type Program } from './program.ts';

const OLDEST_MAJOR = 7;
const RECIPE: DebianRecipe = {
  packages: ['redis-server', 'redis-tools'],
  executable: 'usr/bin/redis-server',
};
export const REDIS_PROGRAMS = ['redis-server', 'valkey-server'] as const;

/** A Redis or Valkey that is new enough: from the PATH, or else from the distribution's packages. */
export async function findRedis(announce: (message: string) => void): Promise<Program> {
  for (const name of REDIS_PROGRAMS) {
    const installed = findOnPath(name);
    if (installed && (await isNewEnough(installed))) return installed;
  }
  const unpacked = await unpackProgram(RECIPE, announce);
  if (unpacked && (await isNewEnough(unpacked))) return unpacked;
  const how = process.platform === 'darwin' ? 'with `brew install redis`' : 'on the PATH';
  throw new Error(`Install Redis ${OLDEST_MAJOR}+ or Valkey ${how}, or name a running one in REDIS_URL.`);
}

async function isNewEnough({ path, env }: Program): Promise<boolean> {
  const { stdout } = await promisify(execFile)(path, ['--version'], { env });
  return Number(/\bv=(\d+)/.exec(stdout)?.[1]) >= OLDEST_MAJOR;
}
