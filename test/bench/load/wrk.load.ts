import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { tempFolder } from '../../support/processes.ts';
import { program } from '../../support/programs.ts';
import { type HttpRequest, toWireFormat } from './http.request.ts';

export const CONNECTIONS = 128;
const ONCE_PATIENCE = 60;

export interface LoadTotals {
  answered: number;
  durationUs: number;
  p99Us: number;
  errorReplies: number;
  socketErrors: number;
}

export interface Load {
  requests: HttpRequest[];
  /** Each request is sent exactly once, however long that takes. Otherwise they repeat until the time is up. */
  once?: boolean;
  connections?: number;
}

/** Sends the requests in turn, and throws if any fails. */
export async function replay(url: string, load: Load, seconds: number): Promise<LoadTotals> {
  const { requests, once, connections = CONNECTIONS } = load;
  const { path, env } = await program('wrk');
  const folder = tempFolder();
  const file = join(folder.path, 'requests');
  await writeFile(file, requests.map((request) => `${toWireFormat(url, request)}\0`).join(''));

  const script = join(import.meta.dirname, 'replay.lua');
  const flags = [
    '-t1',
    `-c${connections}`,
    `-d${once ? seconds * ONCE_PATIENCE : seconds}s`,
    '--timeout',
    '30s',
    '-s',
    script,
  ];
  const scriptArgs = once ? [file, String(connections)] : [file];
  const { stdout } = await promisify(execFile)(path, [...flags, url, '--', ...scriptArgs], { env }).finally(
    folder.remove,
  );
  const totals = JSON.parse(stdout.slice(stdout.lastIndexOf('{'))) as LoadTotals;

  assert.ok(totals.answered > 0, 'No request was answered');
  assert.ok(totals.errorReplies === 0, `${totals.errorReplies} of ${totals.answered} replies were errors`);
  assert.ok(totals.socketErrors === 0, `${totals.socketErrors} requests timed out or lost their connection`);
  if (once) assert.equal(totals.answered, requests.length, 'Each request must be answered once');
  return totals;
}
