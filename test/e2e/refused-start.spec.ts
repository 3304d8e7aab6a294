import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../support/processes.ts';
import { startRedis } from '../support/redis.ts';
import { ADMIN_TOKEN, SECRET } from '../support/replica.ts';
import { Standalone } from '../support/standalone.ts';

const CREDENTIALS = { FAIRLINE_SECRET: SECRET, FAIRLINE_ADMIN_TOKEN: ADMIN_TOKEN };
let home: Standalone;

beforeEach(() => {
  home = new Standalone();
});
afterEach(() => home.dispose());

async function refusal(env: NodeJS.ProcessEnv = {}) {
  const server = home.launch(env);
  expect(await server.exited()).toBe(1);
  return server.output();
}

test('bad values are all named at once, before anything is written', async () => {
  const output = await refusal({ PORT: 'eighty', FAIRLINE_SECRET: 'hunter2' });
  expect(output).toMatch(/^PORT .*"eighty"\.\nFAIRLINE_SECRET .*32 characters.*\n$/);
  expect(output).not.toContain('hunter2');
  expect(existsSync(home.dataDir)).toBe(false);
});

test('a port in use is named, and the local Redis is stopped again', async () => {
  const occupant = await startRedis();
  expect(await refusal({ PORT: String(occupant.port) })).toContain(`PORT ${occupant.port} is already in use`);
  expect(existsSync(join(home.dataDir, 'redis/redis.sock'))).toBe(false);
  await occupant.stop();
});

test('an unreachable Redis is named without its password', async () => {
  const address = `127.0.0.1:${await freePort()}`;
  const output = await refusal({ ...CREDENTIALS, REDIS_URL: `redis://:hunter2@${address}` });
  expect(output).toContain(`REDIS_URL (${address})`);
  expect(output).toContain('ECONNREFUSED');
  expect(output).not.toContain('hunter2');
});

test('a wrong Redis password is reported and never logged', async () => {
  const redis = await startRedis({ args: ['--requirepass', 'right'] });
  const REDIS_URL = redis.url.replace('//', '//:hunter2@');
  const output = await refusal({ ...CREDENTIALS, REDIS_URL, FAIRLINE_LOG_LEVEL: 'trace' });
  expect(output).toMatch(/^REDIS_URL .*WRONGPASS/m);
  expect(output).not.toContain('hunter2');
  await redis.stop();
});

test('a data folder that is a file is named', async () => {
  writeFileSync(home.dataDir, '');
  expect(await refusal()).toMatch(/FAIRLINE_DATA_DIR .* cannot be written/);
});

test('an emptied secret file is refused, not used or replaced', async () => {
  mkdirSync(home.dataDir);
  writeFileSync(join(home.dataDir, 'secret'), '');
  expect(await refusal()).toMatch(/\.fairline\/secret must have at least 32 characters/);
  expect(home.read('secret')).toBe('');
});

test("a damaged data file stops the start with Redis's reason, and is left as it is", async () => {
  await (await home.start()).kill('SIGTERM');
  const file = 'redis/appendonlydir/appendonly.aof.1.incr.aof';
  writeFileSync(join(home.dataDir, file), 'damaged\n');
  expect(await refusal()).toMatch(/local Redis did not start[^]*Bad file format/);
  expect(home.read(file)).toBe('damaged');
});

test('with no Redis to be had, one line says what to install', async () => {
  expect(await refusal({ PATH: home.cwd })).toMatch(/^Install Redis 7\+ or Valkey .*REDIS_URL\.\n$/);
});

test('of two servers started together on one data folder, one serves and the other is refused', async () => {
  const results = await Promise.allSettled([home.start(), home.start()]);
  const served = results.filter((result) => result.status === 'fulfilled');
  const refused = results.filter((result) => result.status === 'rejected');
  expect(String(refused[0]?.reason)).toMatch(/FAIRLINE_DATA_DIR .* in use by another Fairline/);
  expect(await served[0]?.value.demo.join()).toMatchObject({ rank: 1 });
});
