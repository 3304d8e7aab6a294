import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** What `spawn(path, args, { env })` needs. */
export interface Program {
  path: string;
  /** The whole environment, not only the additions. */
  env: NodeJS.ProcessEnv;
}

/** The first of `names` that is on the PATH. */
export function findOnPath(...names: string[]): Program | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const path = names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(isExecutable);
  return path === undefined ? undefined : { path, env: process.env };
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
