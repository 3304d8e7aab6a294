import { connected, onScreen, PLAIN_HOST, setHidden, shows, useBrowser, visit } from '../support/browser.ts';
import { useStage } from '../support/stage.ts';
import { until } from '../support/wait.ts';

const stage = useStage();
const browser = useBrowser();

/** Under a path prefix, on an origin that is not a secure context. */
const proxied = () => stage.page(undefined, stage.proxy.url.replace('127.0.0.1', PLAIN_HOST));
const site = () => `${stage.queue.url}/healthz`;

test('a drain moves the rank, the title and the progress with no request, and a reload keeps all three', async () => {
  await stage.queue.fill(2);
  const page = await visit(browser(), stage.page());
  await shows(page, '[data-rank]', '3');
  await connected(page, 'live');
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));

  await stage.queue.drain(2);
  await shows(page, '[data-rank]', '1');
  expect(requests.filter((url) => !url.endsWith('.svg'))).toEqual([]);
  await page.reload();
  expect(await page.title()).toBe('#1 · Sale');
  expect(await page.getAttribute('progress', 'value')).toBe('0.75');
  expect(await stage.queue.describe()).toMatchObject({ joined: 3 });
});

test.each([
  ['an admission', () => stage.queue.drain(1)],
  ['a bypass', () => stage.queue.update({ status: 'bypass' })],
])('%s returns the visitor to the exact address', async (_name, event) => {
  const address = `${site()}?a=1&a=2&q=a%2Bb%20c%25&k=한글`;
  const page = await visit(browser(), `${stage.page({ return: address })}#/seat?id=3`);
  await connected(page, 'live');
  await event();
  await page.waitForURL(/healthz\?/);
  expect(await page.evaluate('location.href')).toBe(new URL(`${address}#/seat?id=3`).href);
});

test('a hidden tab calls for attention, and claims its turn only once it is seen', async () => {
  const page = await visit(browser(), stage.page({ return: site() }, stage.proxy.url));
  await connected(page, 'live');
  await setHidden(page, true);
  const before = stage.proxy.seen.length;
  await stage.queue.update({ capacity: 1 });
  for (const sign of ['🔔', '🟢', '🔔'])
    await until(async () => (await page.title()) === `${sign} It is your turn · Sale`);
  expect(stage.proxy.seen.slice(before).filter(({ path }) => !path.endsWith('.svg'))).toEqual([]);
  await setHidden(page, false);
  await page.waitForURL(site());
});

test('tabs opened at once on plain http share one place, a leave and a new join', async () => {
  const context = await browser().newContext();
  const tabs = await Promise.all([context.newPage(), context.newPage(), context.newPage()]);
  const [one, two] = tabs;
  await Promise.all(tabs.map((tab) => tab.goto(proxied())));
  expect(await one.evaluate('isSecureContext')).toBe(false);
  for (const tab of tabs) await connected(tab, 'live');
  expect(await stage.queue.describe()).toMatchObject({ joined: 1 });

  await one.click('summary');
  await one.getByRole('button', { name: 'Yes, leave' }).click();
  for (const tab of tabs) await onScreen(tab, 'left');
  await stage.queue.fill(1);
  await two.getByRole('button', { name: 'Join again' }).click();
  for (const tab of tabs) await shows(tab, '[data-rank]', '2');
});

test('with JavaScript off a visitor leaves, joins again, and is sent on by a refresh', async () => {
  await stage.queue.update({ claimSeconds: 6 });
  const context = await browser().newContext({ javaScriptEnabled: false });
  const page = await visit(context, stage.page({ return: site() }));
  await page.click('summary');
  await page.getByRole('button', { name: 'Yes, leave' }).click();
  await page.getByRole('button', { name: 'Join again' }).click();
  await shows(page, '[data-rank]', '1');
  await stage.queue.drain(1);
  await page.waitForURL(site());
  expect(await stage.queue.describe()).toMatchObject({ joined: 2, counts: { left: 1, admitted: 1 } });
});

test('with JavaScript off a fragment does not stop the refreshes', async () => {
  await stage.queue.update({ claimSeconds: 4 });
  const context = await browser().newContext({ javaScriptEnabled: false });
  const page = await visit(context, `${stage.page({ return: site() })}#seat`);
  await stage.queue.drain(1);
  await until(() => page.url() === site());
});

test('a clock that is a day off, and then set, changes nothing in the countdown', async () => {
  await stage.queue.update({ opensAt: new Date(Date.now() + 3_590_000).toISOString() });
  const context = await browser().newContext();
  await context.clock.setSystemTime(Date.now() + 86_400_000);
  const page = await visit(context, stage.page());
  await connected(page, 'live');
  const first = await page.textContent('[role=timer]');
  await context.clock.setSystemTime(Date.now() - 86_400_000);
  await until(async () => (await page.textContent('[role=timer]')) !== first);
  for (const text of [first, await page.textContent('[role=timer]')]) expect(text).toMatch(/^59:\d\d$/);

  await stage.queue.update({ opensAt: new Date(Date.now() - 1000).toISOString() });
  await shows(page, '[data-rank]', '1');
});

test('markup in the title, the message and the reason stays text, pushed or served', async () => {
  const markup = '</title></script><!--<img src=x onerror=alert(1)><b>한글</b>';
  const page = await visit(browser(), stage.page());
  await connected(page, 'live');
  await stage.queue.update({ title: markup, message: markup });
  await shows(page, 'h1', markup);
  await stage.queue.clear({ reason: markup });
  for (const load of [() => onScreen(page, 'removed'), () => page.reload()]) {
    await load();
    for (const selector of ['h1', '.message', '.callout']) await shows(page, selector, markup);
    expect(await page.locator('img, b').count()).toBe(0);
    expect(await page.title()).toBe(`You are no longer in the queue · ${markup}`);
  }
});

test('"Sold out" is pushed to those who wait, and a newcomer joins if the queue reopens', async () => {
  const waiting = await visit(browser(), proxied());
  await connected(waiting, 'live');
  stage.proxy.fault = () => ({ status: 503 }); // Only a push can bring the news.
  await stage.queue.update({ status: 'closed', message: 'Sold out' });
  await shows(waiting, '.message', 'Sold out');

  const context = await browser().newContext();
  await context.clock.install();
  const newcomer = await visit(context, stage.page());
  await onScreen(newcomer, 'closed');
  await shows(newcomer, '.message', 'Sold out');
  await stage.queue.update({ status: 'open' });
  await context.clock.fastForward(7000);
  await shows(newcomer, '[data-rank]', '2');
});

test('the page is under 30 KB with gzip alone, asks no third party and keeps to its policy', async () => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>';
  await stage.queue.update({ color: '#c2185b', logo: `data:image/svg+xml;base64,${btoa(svg)}` });
  const page = await (await browser().newContext()).newPage();
  const complaints: string[] = [];
  const hosts = new Set<string>();
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('request', (request) => hosts.add(new URL(request.url()).hostname));
  page.on('websocket', (socket) => hosts.add(new URL(socket.url()).hostname));
  await page.goto(proxied());
  await connected(page, 'live');

  expect(complaints).toEqual([]);
  expect([...hosts]).toEqual([PLAIN_HOST]);
  expect(await page.evaluate("document.querySelector('img').naturalWidth")).toBe(9);
  const bytes = await page.evaluate(() =>
    performance
      .getEntries()
      .reduce((sum, entry) => sum + ((entry as PerformanceResourceTiming).encodedBodySize || 0), 0),
  );
  expect(bytes).toBeGreaterThan(10_000);
  expect(bytes).toBeLessThan(30_000);
});
