import type { IncomingHttpHeaders } from 'node:http';
import { Refusal } from '#protocol';

const PRINTABLE = /^[\x20-\x7e]{1,128}$/;

export function idempotencyKey(headers: IncomingHttpHeaders, minLength: number): string | undefined {
  const key = headers['idempotency-key'] as string | undefined;
  if (key === undefined || (key.length >= minLength && PRINTABLE.test(key))) return key;
  throw new Refusal(
    'invalid_request',
    `Idempotency-Key must have ${minLength} to 128 printable ASCII characters, such as a random UUID.`,
  );
}
