import { send } from '../support/api.ts';
import { useStage } from '../support/stage.ts';

const stage = useStage();
const get = (path: string, headers?: Record<string, string>) =>
  send<string>('GET', stage.queue.url + path, { headers });

test('the page has a strict policy and is revalidated, and its assets are cached and precompressed', async () => {
  const page = await get(`/q/${stage.queue.name}`);
  expect(page.status).toBe(200);
  expect(page.headers['content-security-policy']).toContain("default-src 'none'");
  expect(page.headers['content-security-policy']).not.toContain('unsafe');
  expect(page.headers['cache-control']).toBe('no-cache');

  const [script] = /_assets\/[^"]+\.js/.exec(page.body) ?? [];
  expect((await get(`/q/${String(script)}`, { 'accept-encoding': 'br' })).headers).toMatchObject({
    'content-encoding': 'br',
    'content-type': expect.stringContaining('javascript') as string,
    'cache-control': 'public, max-age=31536000, immutable',
    vary: expect.stringMatching(/accept-encoding/i) as string,
  });
});

test.each(['no-such-queue', 'Not%20a%20name'])('/q/%s is a 404 page that says so', async (name) => {
  const { status, body } = await get(`/q/${name}`);
  expect(status).toBe(404);
  expect(body).toContain('<h1>No such queue</h1>');
});

test('a trailing slash leads to the page, under any path prefix', async () => {
  const reply = await fetch(`${stage.proxy.url}/q/${stage.queue.name}/?from=mail`);
  expect(reply.url).toBe(`${stage.proxy.url}/q/${stage.queue.name}?from=mail`);
  expect(await reply.text()).toContain('<title>Waiting room</title>');
});

test.each(['missing.js', '..%2Fwaiting.html', '..%2F..%2F..%2F..%2Fpackage.json'])(
  'the asset route does not serve %s',
  async (name) => {
    const { status, headers } = await get(`/q/_assets/${name}`);
    expect(status).toBe(404);
    expect(headers['cache-control'] ?? '').not.toContain('immutable');
  },
);
