import type { IncomingHttpHeaders } from 'node:http';
import { Refusal } from '#protocol';

const BEARER = /^bearer +(\S.*)$/i;

export function bearerToken(headers: IncomingHttpHeaders): string {
  const token = BEARER.exec(headers.authorization ?? '')?.[1];
  if (token === undefined)
    throw new Refusal('unauthorized', 'Send the header "Authorization: Bearer <token>".');
  return token;
}
