import { stringifySetCookie } from 'cookie';

const KEEP_SECONDS = 30 * 86_400;

/** A first-party cookie that scripts cannot read. Lax lets it arrive with a link from another site. */
export function privateCookie(name: string, value: string, secure: boolean): string {
  return stringifySetCookie({
    name,
    value,
    path: '/',
    httpOnly: true,
    sameSite: 'lax',
    secure,
    maxAge: KEEP_SECONDS,
  });
}

export function visitCookieName(queue: string): string {
  return `fairline.${queue}`;
}
