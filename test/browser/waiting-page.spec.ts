import type { Browser } from 'playwright-core';
import { connected, launchBrowser, PLAIN_HOST, shows, visit } from '../support/browser.ts';
import { useStage } from '../support/stage.ts';

const stage = useStage();
let browser: Browser;

beforeAll(async () => {
  browser = await launchBrowser();
}, 300_000);
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
afterAll(() => browser.close());

const direct = () => `${stage.queue.url}/q/${stage.queue.name}`;
/** Under a path prefix, on an origin that is not a secure context. */
const proxied = () => `${stage.proxy.url.replace('127.0.0.1', PLAIN_HOST)}/q/${stage.queue.name}`;

test('a drain moves the second visitor from 2 to 1 with no reload, and a reload keeps the place', async () => {
  const first = await visit(browser, direct());
  await shows(first, '.rank', '1');
  const second = await visit(browser, direct());
  await shows(second, '.rank', '2');
  await connected(second, 'live');
  const requests: string[] = [];
  second.on('request', (request) => requests.push(request.url()));

  await stage.queue.drain(1);
  await shows(first, 'h2', 'It is your turn');
  await shows(second, '.rank', '1');
  expect(await second.title()).toBe('#1 · Sale');
  expect(requests.filter((url) => !url.endsWith('.svg'))).toEqual([]);

  await stage.queue.fill(1);
  await second.reload();
  await shows(second, '.rank', '1');
  expect(await stage.queue.describe()).toMatchObject({ joined: 3 });
});

test('tabs opened at once on plain http share one place, a leave and a new join', async () => {
  const context = await browser.newContext();
  const [one, two] = await Promise.all([context.newPage(), context.newPage()]);
  await Promise.all([one.goto(proxied()), two.goto(proxied())]);
  expect(await one.evaluate('isSecureContext')).toBe(false);
  for (const tab of [one, two]) {
    await shows(tab, '.rank', '1');
    await connected(tab, 'live');
  }
  expect(await stage.queue.list()).toHaveLength(1);

  one.once('dialog', (dialog) => void dialog.accept());
  await one.getByRole('button', { name: 'Leave the queue' }).click();
  await shows(two, 'h2', 'You left the queue');

  await stage.queue.fill(1);
  await two.getByRole('button', { name: 'Join again' }).click();
  await shows(one, '.rank', '2');
});

test('a page whose queue is deleted and made again joins afresh, once', async () => {
  const page = await visit(browser, proxied());
  await connected(page, 'live');
  await page.goto('about:blank');
  await stage.queue.destroy();
  await stage.queue.create();
  await stage.queue.fill(2);

  await page.goto(proxied());
  await shows(page, '.rank', '3');
  await connected(page, 'live');
  expect(stage.proxy.requests('POST')).toHaveLength(2);
});

test('an open page follows its queue through deletion into the new one', async () => {
  const page = await visit(browser, direct());
  await connected(page, 'live');
  await stage.queue.destroy();
  await shows(page, 'h2', 'No such queue');

  await stage.queue.create({ title: 'Second sale' });
  await shows(page, 'h1', 'Second sale');
  await shows(page, '.rank', '1');
  expect(await stage.queue.describe()).toMatchObject({ joined: 1 });
});

test('with WebSockets blocked the rank and the message still change', async () => {
  stage.proxy.blockSockets = true;
  await stage.queue.fill(1);
  const page = await visit(browser, proxied());
  await shows(page, '.rank', '2');
  await connected(page, 'polling');

  await stage.queue.drain(1);
  await stage.queue.update({ message: 'Nearly there' });
  await shows(page, '.rank', '1');
  await shows(page, '.message', 'Nearly there');
});

test('an outage is announced and the rank stays', async () => {
  const page = await visit(browser, proxied());
  await connected(page, 'live');
  stage.proxy.fault = () => ({ status: 503 });
  stage.proxy.blockSockets = true;
  stage.proxy.dropSockets();
  await shows(page, '[role=status]', 'Reconnecting. Your place is kept.');
  await shows(page, '.rank', '1');
});

test('a page that becomes visible reads its ticket although its socket looks open', async () => {
  const page = await visit(browser, direct());
  await connected(page, 'live');
  const read = page.waitForResponse(/\/ticket$/);
  await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
  expect((await read).status()).toBe(200);
});

test('markup in the title and the message stays text', async () => {
  const markup = '</title><img src=x onerror=alert(1)><b>한글</b>';
  await stage.queue.update({ title: markup, message: markup });
  const page = await visit(browser, direct());
  await shows(page, 'h1', markup);
  await shows(page, '.message', markup);
  expect(await page.locator('img, b').count()).toBe(0);
  expect(await page.title()).toBe(`#1 · ${markup}`);
});

test('closing with a message is pushed to those who wait, and shown to a newcomer', async () => {
  const waiting = await visit(browser, proxied());
  await connected(waiting, 'live');
  stage.proxy.fault = () => ({ status: 503 }); // Only a push can bring the news.
  await stage.queue.update({ status: 'closed', message: 'Sold out' });
  await shows(waiting, '.message', 'Sold out');
  await shows(waiting, '.rank', '1');

  const newcomer = await visit(browser, direct());
  await shows(newcomer, 'h2', 'The queue is closed');
  await shows(newcomer, '.message', 'Sold out');

  await stage.queue.clear({ reason: 'No seats are left' });
  await shows(waiting, '.note', 'No seats are left');
});

test('with storage blocked the page says so and takes no place', async () => {
  const context = await browser.newContext();
  await context.addInitScript(
    "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError'); } })",
  );
  await shows(await visit(context, direct()), 'h2', 'Your browser cannot keep your place');
  expect(await stage.queue.describe()).toMatchObject({ joined: 0 });
});

test('the page loads within its content security policy and under 30 KB', async () => {
  const page = await (await browser.newContext()).newPage();
  const complaints: string[] = [];
  const sizes: Promise<{ responseBodySize: number }>[] = [];
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('requestfinished', (request) => sizes.push(request.sizes()));
  await page.goto(proxied());
  await connected(page, 'live');

  expect(complaints).toEqual([]);
  const bytes = (await Promise.all(sizes)).reduce((sum, size) => sum + size.responseBodySize, 0);
  expect(bytes).toBeGreaterThan(10_000);
  expect(bytes).toBeLessThan(30_000);
});
