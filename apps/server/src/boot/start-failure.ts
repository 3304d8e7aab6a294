import type { Environment } from '../config/environment.ts';
import { redisVariable } from '../config/named-redis.ts';

/** A failure whose message is already the one to show. */
export class ExplainedFailure extends Error {}

/** Says why the server did not start in terms of the variable to change. */
export function explainStartFailure(error: unknown, env: Environment): string {
  if (error instanceof ExplainedFailure) return error.message;
  const { HOST, PORT, REDIS_URL } = env;
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  const { hostname } = error as { hostname?: string };
  if (code === 'EADDRINUSE')
    return `PORT ${PORT} is already in use on ${HOST}. Choose another, or 0 for any free one.`;
  if (syscall === 'listen' && code === 'EACCES')
    return `PORT ${PORT} needs privileges. Choose one above 1023.`;
  if (syscall === 'listen' || (syscall === 'getaddrinfo' && hostname === HOST)) {
    return `HOST ${HOST} is not an address of this machine (${code}).`;
  }
  // Only the host of the URL is shown, since the rest may hold a password.
  if (REDIS_URL && /redis/i.test(message)) return `REDIS_URL (${new URL(REDIS_URL).host}): ${message}`;
  const variable = redisVariable((name) => env[name]);
  return variable && /redis/i.test(message) ? `${variable}: ${message}` : message;
}
