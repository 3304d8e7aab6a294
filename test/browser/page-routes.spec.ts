import { send } from '../support/api.ts';
import { useStage } from '../support/stage.ts';

const stage = useStage();
const get = (path: string, headers?: Record<string, string>) =>
  send<string>('GET', stage.queue.url + path, { headers });
const joined = async () => (await stage.queue.describe()).joined;

/** A client that keeps cookies and follows redirects within the page's own address. */
function visitor(headers: Record<string, string> = {}) {
  const jar = new Map<string, string>();
  return async function ask(url: string, form?: Record<string, string>) {
    for (let raw = form && new URLSearchParams(form).toString(); ; raw = undefined) {
      const reply = await send<string>(raw === undefined ? 'GET' : 'POST', url, {
        raw,
        headers: {
          ...headers,
          cookie: [...jar.values()].join('; '),
          'content-type': 'application/x-www-form-urlencoded',
        },
      });
      for (const cookie of reply.headers['set-cookie'] ?? [])
        jar.set(cookie.replace(/=.*/, ''), cookie.replace(/;.*/, ''));
      const { location } = reply.headers;
      if (!location || location.startsWith('http'))
        return { ...reply, url, screen: /data-screen="(.+?)"/.exec(reply.body)?.[1] };
      url = new URL(location, url).href;
    }
  };
}

test('the page has a strict policy and is never stored, and its assets are cached and precompressed', async () => {
  const page = await visitor()(stage.page());
  expect(page.status).toBe(200);
  expect(page.headers['content-security-policy']).toContain("default-src 'none'");
  expect(page.headers['content-security-policy']).not.toContain('unsafe');
  expect(page.headers['cache-control']).toBe('no-store');

  const [script] = /_assets\/[^"]+\.js/.exec(page.body) ?? [];
  expect((await get(`/q/${String(script)}`, { 'accept-encoding': 'br' })).headers).toMatchObject({
    'content-encoding': 'br',
    'content-type': expect.stringContaining('javascript') as string,
    'cache-control': 'public, max-age=31536000, immutable',
    vary: expect.stringMatching(/accept-encoding/i) as string,
  });
});

test.each(['no-such-queue', 'Not%20a%20name'])('/q/%s is a 404 page that says so', async (name) => {
  expect(await visitor()(`${stage.queue.url}/q/${name}`)).toMatchObject({ status: 404, screen: 'unknown' });
});

test('a trailing slash leads to the page, under any path prefix', async () => {
  const page = stage.page(undefined, stage.proxy.url);
  expect(await visitor()(`${page}/?from=mail`)).toMatchObject({
    screen: 'waiting',
    url: expect.stringContaining(`${page}?from=mail&`),
  });
});

test.each([
  'https://elsewhere.example/',
  '//elsewhere.example',
  '/\\elsewhere.example',
  'javascript:alert(1)',
])('the return address %s gets 400 and no ticket', async (address) => {
  expect(await visitor()(stage.page({ return: address }))).toMatchObject({ status: 400, screen: 'bad-link' });
  expect(await joined()).toBe(0);
});

test('with no wait the page never appears, and a code goes last in the query', async () => {
  await stage.queue.update({ capacity: 1, allowedOrigins: ['https://shop.example'] });
  const { headers } = await visitor()(
    stage.page({ return: 'https://shop.example/p?q=a%2Bb+c#x?y', handoff: 'code' }),
  );
  expect(headers.location).toMatch(/^https:\/\/shop\.example\/p\?q=a%2Bb\+c&fairline_code=[\w-]+#x\?y$/);
  expect(headers['set-cookie']).toContainEqual(
    expect.stringMatching(`^fairline\\.${stage.queue.name}=.*HttpOnly`),
  );
});

test('HEAD and prefetches never join', async () => {
  const cookie = String((await send('GET', stage.page())).headers['set-cookie']).replace(/;.*/, '');
  expect((await send('HEAD', stage.page(), { headers: { cookie } })).status).toBe(200);
  expect(
    (await send('GET', stage.page(), { headers: { cookie, 'sec-purpose': 'prefetch;prerender' } })).status,
  ).toBe(503);
  expect(await joined()).toBe(0);
  await send('GET', stage.page(), { headers: { cookie } });
  expect(await joined()).toBe(1);
});

test('a shared or bookmarked address queues its new visitor', async () => {
  const { url } = await visitor()(stage.page());
  for (const address of [url, stage.page({ cookie: String(Date.now() - 60_000) })]) {
    expect((await visitor()(address)).screen).toBe('waiting');
  }
  expect(await joined()).toBe(3);
});

test('an end is shown on a reload, and replaced on a new arrival', async () => {
  const ask = visitor();
  const { url } = await ask(stage.page());
  await stage.queue.clear();
  expect((await ask(url)).screen).toBe('removed');
  expect((await ask(stage.page())).screen).toBe('waiting');
});

test("a post without the visitor's own proof changes nothing", async () => {
  const [ask, other] = [visitor(), visitor()];
  const proofOf = async (who: typeof ask) =>
    String(/name="proof" value="(.+?)"/.exec((await who(stage.page())).body)?.[1]);
  const [own, proof] = [await proofOf(ask), await proofOf(other)];
  await ask(`${stage.page()}/leave`, { proof });
  await ask(`${stage.page()}/leave`, {});
  const invite = await stage.queue.invite({ userId: 'u1' });
  expect((await ask(`${stage.page()}/invite`, { proof, invite })).status).toBe(401);
  expect(await stage.queue.describe()).toMatchObject({ joined: 2, counts: { left: 0 } });
  await ask(`${stage.page()}/leave`, { proof: own });
  expect(await stage.queue.describe()).toMatchObject({ counts: { left: 1 } });
});

test('a user named by the proxy holds one place in any browser', async () => {
  await stage.queue.update({ userIdHeader: 'X-User', inviteOnly: true });
  for (let device = 0; device < 2; device++) await visitor({ 'x-user': 'u1' })(stage.page());
  expect(await stage.queue.list()).toMatchObject([{ userId: 'u1' }]);
});

test.each([
  ['ko-KR,ko;q=0.9,en;q=0.8', 'ko'],
  ['fr, en;q=0.5, KO;q=0.7', 'ko'],
  ['ko;q=0, kok', 'en'],
])('Accept-Language %s gives %s', async (header, language) => {
  expect((await get('/q/none', { 'accept-language': header })).body).toContain(`<html lang="${language}">`);
});

test('a logo is served sandboxed, and cached only under its own version', async () => {
  expect((await get(`/q/${stage.queue.name}/logo`)).status).toBe(404);
  const svg = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>';
  await stage.queue.update({ logo: `data:image/svg+xml;base64,${btoa(svg)}` });
  const source = /<img src="(.+?)"/.exec((await visitor()(stage.page())).body)?.[1];
  expect(await get(`/q/${String(source)}`)).toMatchObject({
    body: svg,
    headers: {
      'content-type': 'image/svg+xml',
      'content-security-policy': expect.stringMatching(/^default-src 'none'.*sandbox$/),
      'cache-control': expect.stringContaining('immutable'),
    },
  });
  expect((await get(`/q/${stage.queue.name}/logo?v=old`)).headers['cache-control']).toBe('no-cache');
});

test.each(['missing.js', '..%2Fwaiting.html', '..%2F..%2F..%2F..%2Fpackage.json'])(
  'the asset route does not serve %s',
  async (name) => {
    const { status, headers } = await get(`/q/_assets/${name}`);
    expect(status).toBe(404);
    expect(headers['cache-control'] ?? '').not.toContain('immutable');
  },
);
