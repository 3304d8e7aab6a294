import type { LogEntry, LogPage, NewApiKey, Scope } from '#protocol';
import { bodyOf, type RequestOptions, send } from '../support/api.ts';
import { ADMIN_TOKEN } from '../support/replica.ts';

interface Server {
  url: string;
}

/** A request under /v1/admin, with the admin token unless the options give another. */
export function admin<T>({ url }: Server, method: string, path: string, options?: RequestOptions) {
  return send<T>(method, `${url}/v1/admin${path}`, { token: ADMIN_TOKEN, ...options });
}

export function makeKey(server: Server, scopes: Scope[], queues: string[] | null, name = 'Desk 1') {
  return bodyOf(admin<NewApiKey>(server, 'POST', '/keys', { json: { name, queues, scopes } }));
}

export function logPage(server: Server, limit: number, cursor = '') {
  return bodyOf(admin<LogPage>(server, 'GET', `/log?limit=${limit}&cursor=${cursor}`));
}

/** The log from a cursor to its end. */
export async function readLog(server: Server, limit = 1000, cursor = ''): Promise<LogEntry[]> {
  const { entries, nextCursor } = await logPage(server, limit, cursor);
  return nextCursor === null ? entries : [...entries, ...(await readLog(server, limit, nextCursor))];
}

/** Replicas trust loopback as a proxy, so this stands for a caller elsewhere. */
export function from(address: string) {
  return { headers: { 'x-forwarded-for': address } };
}
