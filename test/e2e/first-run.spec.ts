import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { QueueApi, send } from '../support/api.ts';
import { startRedis } from '../support/redis.ts';
import { ADMIN_TOKEN, SECRET } from '../support/replica.ts';
import { FIRST_VISITOR_SERVED, pasteBanner, Standalone } from '../support/standalone.ts';

let home: Standalone;

afterEach(() => home.dispose());

test.each([
  ['the default data folder', undefined],
  ['a data folder with an awkward name', `it's "a" $HOME 대기열`],
  ['a data folder too long for a Unix socket', `${'deep/'.repeat(40)}data`],
])("the banner's lines join, read and drain as pasted, with %s", async (_, dataDir) => {
  home = new Standalone(dataDir);
  expect(await pasteBanner(await home.start())).toMatchObject(FIRST_VISITOR_SERVED);
});

describe('in an empty folder', () => {
  beforeEach(() => {
    home = new Standalone();
  });

  test("the banner's addresses open", async () => {
    const server = await home.start();
    const [, ...urls] = await server.waitFor(
      /Waiting page +(\S+)\n +Dashboard +(\S+)\n +API reference +(\S+)\n/,
    );
    for (const url of urls) {
      // The waiting page redirects until it has seen that the browser keeps its cookies.
      const cookies: string[] = [];
      let reply = await send('GET', String(url));
      for (let hops = 0; reply.status === 302 && hops < 3; hops++) {
        cookies.push(...(reply.headers['set-cookie'] ?? []).map((cookie) => cookie.replace(/;.*/, '')));
        const next = new URL(String(reply.headers.location), url).href;
        reply = await send('GET', next, { headers: { cookie: cookies.join('; ') } });
      }
      expect(reply).toMatchObject({
        status: 200,
        body: expect.stringContaining('<html'),
      });
    }
  });

  test('secrets are made once, for the owner alone, and tickets outlive a restart', async () => {
    const first = await home.start();
    const ticket = await first.demo.join();
    const modes = ['.', 'secret', 'admin-token'].map(
      (name) => statSync(join(home.dataDir, name)).mode & 0o777,
    );
    expect(modes).toEqual([0o700, 0o600, 0o600]);
    const secrets = [home.read('secret'), home.read('admin-token')];
    await first.kill('SIGTERM');

    const second = await home.start();
    expect([home.read('secret'), home.read('admin-token')]).toEqual(secrets);
    expect(await second.demo.read(ticket)).toMatchObject({ id: ticket.id, rank: 1 });
  });

  test('a deleted demo queue stays deleted, and the banner still works', async () => {
    const first = await home.start();
    await first.demo.destroy();
    await first.kill('SIGTERM');

    const second = await home.start();
    await expect(second.demo.describe()).rejects.toMatchObject({ code: 'queue_not_found' });
    expect(await pasteBanner(second)).toMatchObject([{ name: 'demo' }, ...FIRST_VISITOR_SERVED]);
  });

  test('a named Redis gets no queue and no data folder, and the banner still works', async () => {
    const redis = await startRedis();
    const env = { REDIS_URL: redis.url, FAIRLINE_SECRET: SECRET, FAIRLINE_ADMIN_TOKEN: ADMIN_TOKEN };
    const server = await home.start(env);
    await expect(new QueueApi(server.url, 'demo').describe()).rejects.toMatchObject({
      code: 'queue_not_found',
    });
    expect(existsSync(home.dataDir)).toBe(false);
    expect(await pasteBanner(server, env)).toMatchObject([{ name: 'demo' }, ...FIRST_VISITOR_SERVED]);
    expect(server.output()).not.toContain(ADMIN_TOKEN);
    await redis.stop();
  });

  test('a mistyped variable gets a warning that leaves out its value', async () => {
    const server = await home.start({ FAIRLINE_SECRETS: 'hunter2' });
    expect(server.output()).toMatch(/"level":"warn".*FAIRLINE_SECRETS is not a Fairline variable/);
    expect(server.output()).not.toContain('hunter2');
  });
});
