import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { FlakyProxy } from '../support/flaky-proxy.ts';
import { Standalone, type StandaloneServer } from '../support/standalone.ts';
import { operatorEnv, runFairline } from './fairline.ts';

let folder: Standalone;
let server: StandaloneServer;
let elsewhere: FlakyProxy;

const queues = (env: NodeJS.ProcessEnv = {}, cwd = folder.cwd) =>
  runFairline(['queues'], { ...operatorEnv(), ...env }, cwd);

beforeAll(async () => {
  folder = new Standalone();
  server = await folder.start({ FAIRLINE_URL: 'http://127.0.0.1:3000' });
  elsewhere = await new FlakyProxy(server.url).start();
});
afterAll(async () => {
  await elsewhere.stop();
  await folder.dispose();
});

test('beside a data folder no variable is needed, whatever the port', async () => {
  expect((await queues()).stdout).toMatch(/^demo /m);
  expect((await queues({ FAIRLINE_DATA_DIR: folder.dataDir }, '/')).code).toBe(0);
  expect((await queues({ FAIRLINE_URL: `${server.url.replace('127.0.0.1', 'localhost')}/` })).code).toBe(0);
});

test('serve does not warn of FAIRLINE_URL', () => {
  expect(server.output()).not.toContain('FAIRLINE_URL');
});

test("the folder's token is not sent to another address", async () => {
  const { code, stderr } = await queues({ FAIRLINE_URL: elsewhere.url });
  expect(code).toBe(4);
  expect(stderr).toContain('Set FAIRLINE_ADMIN_TOKEN');
  expect(elsewhere.seen).toEqual([]);
});

test('a wrong token is named by its source, and not shown', async () => {
  const { code, stderr } = await queues({ FAIRLINE_ADMIN_TOKEN: 'not-the-admin-token' });
  expect(code).toBe(4);
  expect(stderr).toContain('came from FAIRLINE_ADMIN_TOKEN');
  expect(stderr).not.toContain('not-the-admin-token');
});

test('an answer that is not from Fairline is no success', async () => {
  elsewhere.fault = () => ({ status: 200, body: '<html>' });
  const { code, stderr } = await queues(operatorEnv(elsewhere.url));
  expect(code).toBe(2);
  expect(stderr).toContain("not as Fairline's admin API does");
});

test('a stopped or killed server is reported, and its old port is not tried', async () => {
  await server.kill('SIGTERM');
  expect(existsSync(join(folder.dataDir, 'server.json'))).toBe(false);
  const refused = await runFairline(['drain', 'demo', '--all'], operatorEnv(server.url));
  expect(refused.code).toBe(3);
  expect(refused.stderr).toMatch(/^No answer from .*ECONNREFUSED.*\n$/);

  await (await folder.start()).kill('SIGKILL');
  const { code, stderr } = await queues();
  expect(code).toBe(3);
  expect(stderr).toContain('No Fairline is running on the data folder');
});
