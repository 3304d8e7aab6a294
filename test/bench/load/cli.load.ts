import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Queue } from '#protocol';
import { ADMIN_TOKEN, cleanEnv, CLI, PROJECT_ROOT } from '../../support/replica.ts';
import type { Line } from '../line.ts';

/** Runs `fairline status` from its start to its exit, and checks what it prints. */
export async function runStatus({ room, queue, depth }: Line, nodeFlags: string[] = []): Promise<void> {
  const env = { ...cleanEnv(), FAIRLINE_URL: room.url, FAIRLINE_ADMIN_TOKEN: ADMIN_TOKEN };
  const args = [...nodeFlags, join(PROJECT_ROOT, CLI), 'status', queue, '--json'];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env });
  assert.equal((JSON.parse(stdout) as Queue).counts.waiting, depth);
}
