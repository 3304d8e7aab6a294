import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { QueueApi } from '../support/api.ts';
import { launchBrowser, shows, visit } from '../support/browser.ts';
import { startProcess, tempFolder, type TestProcess } from '../support/processes.ts';
import { cleanEnv, CLI, PROJECT_ROOT } from '../support/replica.ts';
import { until } from '../support/wait.ts';

let temp: ReturnType<typeof tempFolder>;
let demo: TestProcess;

function start(...args: string[]) {
  const env = { ...cleanEnv(), TMPDIR: temp.path, REDIS_URL: 'the demo must not read this' };
  demo = startProcess(process.execPath, [join(PROJECT_ROOT, CLI), 'demo', ...args], { env });
}

beforeEach(() => {
  temp = tempFolder();
});
afterEach(async () => {
  await demo.kill('SIGTERM');
  temp.remove();
});

test('a newcomer waits behind the crowd, shops and finishes; Ctrl-C leaves nothing', async () => {
  start('--crowd', '10');
  const browser = await launchBrowser();
  try {
    const [, shopUrl = '', url = '', tokenFile = ''] = await demo.waitFor(
      /open at (\S+).*Fairline +(\S+).*token +in (.*?)\n/s,
    );
    const token = readFileSync(tokenFile, 'utf8').trim();
    const queue = new QueueApi(url, 'demo', token);
    // The pause keeps a slow browser from missing the wait.
    await queue.update({ status: 'paused' });
    const page = await visit(browser, shopUrl);
    await page.locator('[data-rank]').waitFor();
    await queue.update({ status: 'open' });
    await page.getByRole('button', { name: 'Buy Tide' }).click();
    await shows(page, 'h1', 'Tide is yours.');
    await until(async () => (await queue.describe()).counts.finished > 1);

    const redisPid = Number.parseInt(readFileSync(join(dirname(tokenFile), 'redis/redis.pid'), 'utf8'));
    expect(await demo.kill('SIGINT')).toBe(0);
    expect(demo.output()).not.toContain(token);
    expect(readdirSync(temp.path)).toEqual([]);
    expect(() => process.kill(redisPid, 0)).toThrow('ESRCH');
    for (const gone of [shopUrl, url]) await expect(fetch(gone)).rejects.toThrow();
  } finally {
    await browser.close();
  }
});

test('a bad option is refused by name', async () => {
  start('--crowd', 'many');
  expect(await demo.exited()).toBe(2);
  expect(demo.output()).toMatch(/--crowd.*whole number from 0 to 500/);
});
