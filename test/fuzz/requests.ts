import { type Reply, send } from '../support/api.ts';
import { ADMIN_TOKEN } from '../support/replica.ts';
import type { Mutator } from './mutator.ts';
import { type Scene, SETTINGS, SITE } from './scene.ts';

type Texts = Record<string, string>;

export interface Specimen {
  method: string;
  path: string;
  params: Texts;
  query: Texts;
  headers: Texts;
  json?: object;
  form?: Texts;
  raw?: string;
}

/** The routes that /openapi.json leaves out. */
export const PAGE_ROUTES = [
  ...['', '/board', '/logo'].map((path) => `GET /q/{queue}${path}`),
  ...['/join', '/leave', '/invite'].map((path) => `POST /q/{queue}${path}`),
  'GET /admin',
];

const ADMIN = '/v1/admin/queues/{queue}';

/** What a route needs, or can take, besides its path and credentials. Each entry is one valid request. */
function inputsOf(scene: Scene): Record<string, Partial<Specimen>[]> {
  const { holder, invite, proof } = scene;
  const reason = [{ json: { reason: 'Sold out' } }];
  const visitors = [{ userId: 'dee', lane: 'members' }];
  const credentials = [{ json: { credentials: [scene.pass] } }];
  const queries = (...all: Texts[]) => all.map((query) => ({ query }));
  const changes = { ...scene.settings, capacity: 3, ratePerMinute: 60 };
  const gate = [{}, { headers: { cookie: '', 'fairline-pass': '' } }];
  return {
    'POST /v1/queues/{queue}/tickets': [{ json: { invite } }, {}],
    'GET /v1/queues/{queue}/ticket': queries({ peek: 'true' }),
    'POST /v1/queues/{queue}/visit/redeem': [{ json: { code: scene.code } }],
    'POST /v1/queues/{queue}/visit/check': credentials,
    'POST /v1/queues/{queue}/visit/finish': credentials,
    'GET /v1/gate/{queue}/nginx': gate,
    'GET /v1/gate/{queue}/forward': gate,
    [`PUT ${ADMIN}`]: [{ json: SETTINGS }],
    [`PATCH ${ADMIN}`]: Object.entries(changes).map(([name, value]) => ({ json: { [name]: value } })),
    [`DELETE ${ADMIN}`]: queries({ force: 'true' }),
    [`POST ${ADMIN}/drain`]: [{ json: { count: 1, desk: '2' } }, { json: { all: true } }],
    [`POST ${ADMIN}/clear`]: reason,
    [`POST ${ADMIN}/tickets`]: [{ json: { visitors } }],
    [`POST ${ADMIN}/invites`]: [{ json: { visitors, ttlSeconds: 60 } }],
    [`GET ${ADMIN}/tickets`]: queries(
      ...['waiting', 'admitted'].map((state) => ({ state, limit: '2', cursor: scene.cursor })),
      { userId: 'ann' },
      { number: holder.number },
      { alias: holder.alias },
    ),
    [`GET ${ADMIN}/history`]: queries({ range: 'day' }),
    [`DELETE ${ADMIN}/tickets/{id}`]: reason,
    [`POST ${ADMIN}/tickets/{id}/admit`]: [{ json: { desk: '2' } }],
    [`POST ${ADMIN}/tickets/{id}/renew`]: [{ json: { seconds: 60 } }],
    'POST /v1/admin/keys': [{ json: { name: 'kiosk', queues: [scene.queue.name], scopes: ['join'] } }],
    'GET /v1/admin/log': queries({ limit: '2', cursor: scene.logCursor }),
    'GET /q/{queue}': queries(
      { return: `${SITE}/p?a=1#b`, handoff: 'code' },
      { ticket: holder.id, cookie: '1', lang: 'ko' },
    ),
    'POST /q/{queue}/join': [{ query: { return: SITE }, form: { proof } }],
    'POST /q/{queue}/leave': [{ query: { ticket: holder.id }, form: { proof } }],
    'POST /q/{queue}/invite': [{ form: { proof, invite, cameWithIt: 'true' } }],
  };
}

function headersOf(path: string, { cookie, pass, holder }: Scene, mutator: Mutator): Texts {
  // Each request has an address of its own, so that wrong tokens are answered without a wait.
  const from = { 'x-forwarded-for': `2001:db8:${mutator.below(9999)}:${mutator.below(9999)}::1` };
  const browser = { ...from, cookie, 'x-forwarded-proto': 'https', 'x-forwarded-host': 'shop.example' };
  if (path.startsWith('/q/')) return { ...browser, 'accept-language': 'ko,en;q=0.8', 'x-user-id': '' };
  if (path.startsWith('/v1/gate/')) {
    const asked = {
      'x-original-url': `${SITE}/buy`,
      'x-forwarded-uri': '/buy',
      'x-forwarded-method': 'POST',
    };
    return { ...browser, ...asked, 'fairline-pass': pass, referer: `${SITE}/cart`, accept: 'text/html' };
  }
  const token = path.startsWith('/v1/queues/') ? holder.token : ADMIN_TOKEN;
  const key = `a-key-of-the-fuzzer-${mutator.below(1e9)}`;
  return { ...from, authorization: `Bearer ${token}`, 'idempotency-key': key };
}

/** The valid requests for a route, which is written as `METHOD /path`. */
export function specimensOf(route: string, scene: Scene, mutator: Mutator): Specimen[] {
  const [method = '', path = ''] = route.split(' ');
  const params = { queue: scene.queue.name, id: path.includes('/keys/') ? scene.keyId : scene.holder.id };
  return (inputsOf(scene)[route] ?? [{}]).map((input) => {
    const type = input.form ? 'application/x-www-form-urlencoded' : 'application/json';
    const headers = { ...headersOf(path, scene, mutator), 'content-type': type, ...input.headers };
    return { method, path, params, query: {}, ...input, headers };
  });
}

/** The request with one of its parts damaged, most often the body or the query. */
export function damaged(valid: Specimen, mutator: Mutator): Specimen {
  const oneOf = (texts: Texts): Texts => {
    const [name, text] = mutator.pick(Object.entries(texts));
    return { ...texts, [name]: mutator.text(text) };
  };
  const { params, headers, query, json, form } = valid;
  const own = [
    json && (() => ({ raw: mutator.json(json) })),
    form && (() => ({ form: oneOf(form) })),
    Object.keys(query).length > 0 && (() => ({ query: oneOf(query) })),
  ].filter((each) => !!each);
  const general = [
    () => ({ params: oneOf(params) }),
    () => ({ headers: oneOf(headers) }),
    () => ({ headers: oneOf(oneOf(headers)) }),
    () => ({ query: { ...query, [mutator.text(Object.keys(query)[0] ?? 'a')]: mutator.text('1') } }),
    () => ({ raw: mutator.json({ a: 1 }) }),
  ];
  const choices = own.length > 0 && mutator.below(3) > 0 ? own : general;
  return { ...valid, ...mutator.any<Partial<Specimen>>(...choices) };
}

/** Escapes what a request's target cannot hold, and leaves `%` alone so that broken escapes arrive. */
function inTarget(text: string): string {
  return text.toWellFormed().replace(/[^\w%.-]/gu, encodeURIComponent);
}

/** Redirects are not followed, so nothing is sent anywhere but to `url`. */
export function sendSpecimen(url: string, specimen: Specimen): Promise<Reply<unknown>> {
  const { method, path, params, query, json, form, raw } = specimen;
  const target = path.replace(/\{(\w+)\}/g, (_, name: string) => inTarget(params[name] ?? ''));
  const search = Object.entries(query).map((pair) => pair.map(inTarget).join('='));
  const headers = Object.entries(specimen.headers).map(([name, text]): [string, string] => [
    name,
    Buffer.from(text)
      .toString('latin1')
      .replace(/[^ -~\x80-\xff]/g, '\t'),
  ]);
  return send(method, `${url}${target}?${search.join('&')}`, {
    headers: Object.fromEntries(headers),
    raw: Buffer.from(raw ?? (form ? new URLSearchParams(form).toString() : json ? JSON.stringify(json) : '')),
  });
}
