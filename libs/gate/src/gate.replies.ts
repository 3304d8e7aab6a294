import { ERROR_STATUS, type ErrorCode } from '#protocol';

const RETRY_SECONDS = 5;

/** What to answer in the site's place. Add `set-cookie` to any that the site has set. */
export interface GateReply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

const NOTICES = {
  retry: {
    en: ['One moment, please', 'The waiting room cannot be reached. This page tries again by itself.'],
    ko: ['잠시만 기다려 주세요', '대기실에 연결할 수 없습니다. 이 페이지는 자동으로 다시 시도합니다.'],
  },
  cookies: {
    en: [
      'Cookies are blocked',
      'It is your turn, but this site needs a cookie to let you in. Allow cookies for it, then reload this page.',
    ],
    ko: [
      '쿠키가 차단되어 있습니다',
      '입장할 차례이지만 쿠키가 필요합니다. 이 사이트의 쿠키를 허용한 뒤 새로고침해 주세요.',
    ],
  },
} as const;

function reply(status: number, headers: Record<string, string>, body = ''): GateReply {
  return { status, headers: { 'cache-control': 'no-store', ...headers }, body };
}

function problem(code: ErrorCode, title: string, fields: object, headers = {}): GateReply {
  const status = ERROR_STATUS[code];
  const body = JSON.stringify({ status, title, code, ...fields });
  return reply(status, { 'content-type': 'application/problem+json; charset=utf-8', ...headers }, body);
}

/** Nothing of the request enters the page. */
function notice(status: number, name: keyof typeof NOTICES, languages = '', headers = {}): GateReply {
  const language = /^ko\b/i.test(languages) ? 'ko' : 'en';
  const [title, text] = NOTICES[name][language];
  const page = `<!doctype html><html lang="${language}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1"><title>${title}</title>
<style>:root{color-scheme:light dark;font:1.1rem/1.5 system-ui}main{max-width:28rem;margin:20vh auto;padding:1rem}</style>
<main data-screen="${name}"><h1>${title}</h1><p>${text}</p></main></html>`;
  const policy = "default-src 'none'; style-src 'unsafe-inline'";
  return reply(
    status,
    { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': policy, ...headers },
    page,
  );
}

export function redirect(location: string, cookie?: string): GateReply {
  return reply(302, { location, ...(cookie && { 'set-cookie': cookie }) });
}

export function mustWait(waitingUrl: string): GateReply {
  return problem('unauthorized', 'Unauthorized', {
    detail: 'This site has a queue. Wait your turn at waitingUrl.',
    waitingUrl,
  });
}

export function badAddress(): GateReply {
  return problem('invalid_request', 'Bad Request', {
    detail: 'The request needs a valid Host, and a path that starts with "/".',
  });
}

export function cookiesBlocked(languages: string | undefined): GateReply {
  return notice(403, 'cookies', languages);
}

/** Without `elsewhere` the page reloads its own address, which keeps the fragment. */
export function retryPage(languages: string | undefined, elsewhere?: string): GateReply {
  const refresh = `${RETRY_SECONDS}${elsewhere ? `; url=${elsewhere}` : ''}`;
  return notice(503, 'retry', languages, { 'retry-after': `${RETRY_SECONDS}`, refresh });
}

export function retryLater(): GateReply {
  const detail = 'The waiting room cannot be reached. Try again shortly.';
  return problem('unavailable', 'Service Unavailable', { detail }, { 'retry-after': `${RETRY_SECONDS}` });
}
