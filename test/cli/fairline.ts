import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { ADMIN_TOKEN, cleanEnv, CLI, PROJECT_ROOT } from '../support/replica.ts';

export const BIN = join(PROJECT_ROOT, CLI);

export interface Outcome {
  code: unknown;
  stdout: string;
  stderr: string;
}

/** The environment of an operator in Seoul. */
export function operatorEnv(url?: string): NodeJS.ProcessEnv {
  return {
    ...cleanEnv(),
    TZ: 'Asia/Seoul',
    ...(url && { FAIRLINE_URL: url, FAIRLINE_ADMIN_TOKEN: ADMIN_TOKEN }),
  };
}

/** Runs the built command as a script would: with no terminal. */
export function runFairline(args: string[], env: NodeJS.ProcessEnv, cwd?: string): Promise<Outcome> {
  return new Promise((resolve) => {
    execFile(process.execPath, [BIN, ...args], { env, cwd, maxBuffer: Infinity }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}
