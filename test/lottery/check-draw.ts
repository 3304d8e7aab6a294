import { spawnSync } from 'node:child_process';
import { PROJECT_ROOT } from '../support/replica.ts';

/** Runs the documented script as a visitor would. */
export function checkDraw(...args: string[]) {
  const options = { cwd: PROJECT_ROOT, encoding: 'utf8' } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['docs/check-draw.mjs', ...args], options);
  return { status, stdout, stderr };
}
