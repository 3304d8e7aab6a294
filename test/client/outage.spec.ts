import { useStage } from '../support/stage.ts';
import { until } from '../support/wait.ts';
import { visitor } from './visitor.ts';

const stage = useStage();

test('a join whose reply is lost is repeated and takes one place', async () => {
  const { proxy, queue } = stage;
  proxy.fault = () => (proxy.seen.length === 1 ? 'lose-reply' : undefined);
  expect(await visitor(stage).join()).toMatchObject({ rank: 1 });
  expect(proxy.requests('POST')).toHaveLength(2);
  expect(await queue.describe()).toMatchObject({ joined: 1 });
});

test.each([429, 503])('a join answered %i waits out Retry-After', async (status) => {
  const { proxy } = stage;
  proxy.fault = () => (proxy.seen.length === 1 ? { status, headers: { 'retry-after': '3' } } : undefined);
  expect(await visitor(stage).join()).toMatchObject({ rank: 1 });
  const [refused, repeated] = proxy.seen.map(({ atMs }) => atMs);
  expect(Number(repeated) - Number(refused)).toBeGreaterThanOrEqual(3000);
});

test('a signal ends the retries', async () => {
  stage.proxy.fault = () => ({ status: 502, body: '<h1>Bad Gateway</h1>' });
  const client = visitor(stage);
  const stop = new AbortController();
  const joining = client.join({ signal: stop.signal });
  await client.sees({ connection: 'reconnecting', error: { code: 'unavailable' } });
  stop.abort(new Error('Gave up'));
  await expect(joining).rejects.toThrow('Gave up');
  expect(await client.leave()).toBeNull();
});

test('with sockets blocked it polls, and it goes live again when they return', async () => {
  const { proxy, queue } = stage;
  await queue.fill(2);
  const client = visitor(stage);
  await client.join();
  await client.sees({ connection: 'live' });

  proxy.blockSockets = true;
  proxy.dropSockets();
  await queue.drain(1);
  await client.sees({ ticket: { rank: 2 }, connection: 'polling' });

  proxy.blockSockets = false;
  await client.sees({ connection: 'live' });
  await queue.drain(1);
  await client.sees({ ticket: { rank: 1 }, connection: 'live' });
});

test('a crowd whose sockets drop together does not return together', async () => {
  const { proxy } = stage;
  const crowd = Array.from({ length: 30 }, () => visitor(stage));
  await Promise.all(crowd.map((client) => client.join()));
  await Promise.all(crowd.map((client) => client.sees({ connection: 'live' })));

  proxy.dropSockets();
  await until(() => proxy.requests('WS').length === 60);
  const returns = proxy
    .requests('WS')
    .slice(30)
    .map(({ atMs }) => atMs);
  expect(Math.max(...returns) - Math.min(...returns)).toBeGreaterThan(1500);
});

test('through 429s and 503s it says so, obeys Retry-After, keeps its ticket and never rejoins', async () => {
  const { proxy } = stage;
  const client = visitor(stage);
  const { id } = await client.join();
  await client.sees({ connection: 'live' });

  const refusals: number[] = [];
  proxy.fault = ({ atMs }) => ({
    status: refusals.push(atMs) % 2 ? 429 : 503,
    headers: { 'retry-after': '3' },
  });
  proxy.blockSockets = true;
  proxy.dropSockets();
  await client.sees({ ticket: { id, rank: 1 }, connection: 'reconnecting', error: { code: 'unavailable' } });
  expect(Number(refusals[1]) - Number(refusals[0])).toBeGreaterThanOrEqual(3000);

  proxy.fault = () => undefined;
  await client.sees({ ticket: { id }, connection: 'polling', error: null });
  expect(proxy.requests('POST')).toHaveLength(1);
});

test('a server that refuses every token gets slowing joins, all for one place', async () => {
  const { proxy, queue } = stage;
  const body = JSON.stringify({ code: 'unauthorized', detail: 'No token came.' });
  proxy.fault = ({ path }) => (path.endsWith('/ticket') ? { status: 401, body } : undefined);
  proxy.blockSockets = true;
  await visitor(stage).join();

  await until(() => proxy.requests('POST').length >= 4);
  const [, , third, fourth] = proxy.requests('POST').map(({ atMs }) => atMs);
  expect(Number(fourth) - Number(third)).toBeGreaterThanOrEqual(1000);
  expect(await queue.describe()).toMatchObject({ joined: 1 });
});
