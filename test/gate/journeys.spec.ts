import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Browser, Page } from 'playwright-core';
import type { RedeemedCode } from '#protocol';
import { bodyOf, QueueApi } from '../support/api.ts';
import { connected, launchBrowser, shows, visit } from '../support/browser.ts';
import { PROJECT_ROOT } from '../support/replica.ts';
import { visitCookie } from '../support/visit-cookie.ts';
import { until } from '../support/wait.ts';
import { PROXIES } from './proxies.ts';
import { admit, useShop } from './shop.ts';

/** Prints the built client as one module, as an app's bundler would make it. */
const BUNDLE = `import { build } from 'vite';
  const lib = { entry: 'dist/libs/client/src/index.js', formats: ['es'] };
  const [{ output }] = await build({ logLevel: 'silent', build: { lib, write: false } });
  process.stdout.write(output[0].code);`;

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
}, 300_000);
afterAll(() => browser.close());
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

function inShop(page: Page) {
  return shows(page, 'h1', 'Shop');
}

function waitsAt(page: Page, rank: number) {
  return shows(page, '[data-rank]', String(rank));
}

function fetchStatus(page: Page, path = '/cart') {
  return page.evaluate(async (url) => (await fetch(url)).status, path);
}

describe.each(PROXIES)('in Chromium through %s', (name) => {
  const shop = useShop(name);

  test('at capacity 1 the second visitor waits, then lands on the exact address when the first logs out', async () => {
    await shop.queue.update({ capacity: 1 });
    const address = new URL('/p?a=1&a=2&q=a%2Bb%20c%25&k=한글#/seat?id=3', shop.url).href;
    const first = await (await browser.newContext()).newPage();
    const shown: string[] = [];
    first.on('framenavigated', (frame) => shown.push(frame.url()));
    await first.goto(address);
    await inShop(first);
    expect(shown).toEqual([address]);

    const second = await visit(browser, address);
    await waitsAt(second, 1);
    await connected(second, 'live');
    const pasted = await visit(browser, first.url());
    await waitsAt(pasted, 2);

    await first.goto(`${shop.url}/logout`);
    await inShop(second);
    expect(second.url()).toBe(address);
    await waitsAt(pasted, 1);
    const cookies = (await second.context().cookies()).map((cookie) => cookie.name);
    expect(cookies).toEqual(expect.arrayContaining(['cart', 'theme', 'fairline.sale']));
    expect(await second.evaluate('document.cookie')).not.toContain('fairline');
  });

  test('a background fetch reads where to wait', async () => {
    const page = await visit(browser, `${shop.url}/static/app`);
    const reply = await page.evaluate(async () => {
      const response = await fetch('/cart');
      return { status: response.status, ...((await response.json()) as { waitingUrl: string }) };
    });
    expect(reply.status).toBe(401);
    await page.goto(reply.waitingUrl);
    await waitsAt(page, 1);
  });
});

describe('in Chromium through nginx, the gate', () => {
  const shop = useShop('nginx');
  const buy = () => visit(browser, `${shop.url}/buy`);
  const pageFor = (target: string) => `${shop.url}/_fairline/q/sale?return=${encodeURIComponent(target)}`;

  test("refuses no cookie, a forged one, a waiting ticket's token and another queue's visit", async () => {
    const other = new QueueApi(shop.replica.url);
    await other.create();
    const valueOf = async (queue: QueueApi) =>
      (await visitCookie(queue.name, (await admit(queue)).pass)).replace(/^.*=/, '');
    const [genuine, foreign] = [await valueOf(shop.queue), await valueOf(other)];
    const forged = genuine.replace(/[^.]+$/, foreign.replace(/^.*\./, ''));
    const { token } = await shop.queue.join();

    const page = await visit(browser, `${shop.url}/static/app`);
    const statuses = [await fetchStatus(page)];
    for (const value of [forged, token, foreign, genuine]) {
      await page.context().addCookies([{ name: 'fairline.sale', value, url: shop.url }]);
      statuses.push(await fetchStatus(page));
    }
    expect(statuses).toEqual([401, 401, 401, 401, 200]);
  });

  test('refuses a visit 5 s after it was finished elsewhere', async () => {
    await shop.queue.update({ capacity: 1 });
    const page = await buy();
    await inShop(page);
    for (const ticket of await shop.queue.list('admitted')) await shop.queue.act('finish', ticket);
    const deadline = Date.now() + 5000;
    await until(async () => Date.now() > deadline || (await fetchStatus(page)) === 401);
    expect(await fetchStatus(page)).toBe(401);
  });

  test('swaps a code for a visit once', async () => {
    await shop.queue.update({ capacity: 1 });
    const page = await visit(browser, `${pageFor(`${shop.url}/static/app`)}&handoff=code`);
    const json = { code: new URL(page.url()).searchParams.get('fairline_code') };
    const redeem = () =>
      new QueueApi(`${shop.url}/_fairline`, 'sale').visitor<RedeemedCode>('POST', '/visit/redeem', { json });
    const { visit: value } = await bodyOf(redeem());
    expect((await shop.get('/buy', { cookie: `fairline.sale=${value}` })).status).toBe(200);
    expect((await redeem()).status).toBe(401);
  });

  test('returns to no origin outside allowedOrigins', async () => {
    const site = `http://127.0.0.1:${shop.sitePort}`;
    await shop.queue.update({ capacity: 1 });
    const page = await (await browser.newContext()).newPage();
    for (const target of [`${site}/`, site.slice('http:'.length), 'javascript:alert(1)']) {
      expect((await page.goto(pageFor(target)))?.status()).toBe(400);
    }
    await shop.queue.update({ allowedOrigins: [site] });
    await page.goto(pageFor(`${site}/`));
    expect(page.url()).toBe(`${site}/`);
  });

  test('shows a title and a message with markup as text', async () => {
    const [title, message] = ['</title><b id="x">Sale</b>', '</script><img id="x" src="data:,">'];
    await shop.queue.update({ title, message });
    const page = await buy();
    await connected(page, 'live');
    const text = await page.locator('body').innerText();
    expect([text.includes(title), text.includes(message), await page.locator('#x').count()]).toEqual([
      true,
      true,
      0,
    ]);
  });

  test('keeps an active visitor in past visitSeconds, up to maxVisitSeconds', async () => {
    await shop.queue.update({ capacity: 1, visitSeconds: 5, maxVisitSeconds: 8 });
    const page = await buy();
    const [ticket] = await shop.queue.list('admitted');
    const admittedAtMs = Date.parse(ticket?.admittedAt ?? '');
    let lastAskedMs = 0;
    await until(async () => {
      const askedAtMs = Date.now();
      if ((await fetchStatus(page)) === 401) return true;
      lastAskedMs = askedAtMs;
      return sleep(100, false);
    });
    expect(Date.now() - admittedAtMs).toBeGreaterThanOrEqual(7900);
    expect(lastAskedMs - admittedAtMs).toBeLessThan(9000);
  });

  test('with Redis stopped keeps people in, and shows newcomers a page that retries', async () => {
    await shop.queue.update({ capacity: 1 });
    const inside = await buy();
    await inShop(inside);
    await shop.redis.kill();
    try {
      const newcomer = await buy();
      await newcomer.locator('main[data-screen=unavailable]').waitFor();
      // Longer than the gate trusts a check.
      await sleep(2100);
      expect(await fetchStatus(inside)).toBe(200);
      await shop.redis.restart();
      await waitsAt(newcomer, 1);
    } catch (error) {
      await shop.redis.restart();
      throw error;
    }
  });

  test('passes a single-page app that waited through fairline/client', async () => {
    const bundling = promisify(execFile)(process.execPath, ['--input-type=module', '-e', BUNDLE], {
      cwd: PROJECT_ROOT,
    });
    shop.scripts.set('/static/client.js', (await bundling).stdout);
    const page = await visit(browser, `${shop.url}/static/app`);
    await page.addScriptTag({
      type: 'module',
      content: `import { createClient } from '/static/client.js';
        const client = createClient({ url: '/_fairline', queue: 'sale' });
        const show = (text) => (document.querySelector('h1').textContent = text);
        const stop = client.watch(async ({ ticket, connection }) => {
          if (!ticket?.pass) return show(connection + ' ' + ticket?.rank);
          stop();
          show((await fetch('/cart', { headers: { 'Fairline-Pass': await client.pass() } })).status);
        });
        client.join();`,
    });
    await shows(page, 'h1', 'live 1');
    await shop.queue.drain(1);
    await shows(page, 'h1', '200');
    expect(await fetchStatus(page)).toBe(401);
  });

  test('sends an invite-only visitor to inviteUrl, and takes them back in line', async () => {
    await shop.queue.update({ inviteOnly: true, inviteUrl: `${shop.url}/static/login` });
    const page = await visit(browser, `${shop.url}/buy?seat=3`);
    await page.waitForURL(/\/static\/login/);
    const back = new URL(page.url()).searchParams.get('return');
    await page.goto(`${back}#invite=${await shop.queue.invite({ userId: 'ann' })}`);
    await waitsAt(page, 1);
    await shop.queue.drain(1);
    await inShop(page);
    expect(shop.arrivals.at(-1)).toMatchObject({
      url: '/buy?seat=3',
      headers: { 'fairline-user-id': 'ann' },
    });
  });

  test('in a bypass lets through those who wait and those who arrive', async () => {
    const waiting = await buy();
    await connected(waiting, 'live');
    await shop.queue.update({ status: 'bypass' });
    await inShop(await buy());
    await inShop(waiting);
    expect(await shop.queue.describe()).toMatchObject({ joined: 1, counts: { waiting: 1 } });
  });

  test('queues afresh a browser whose visit was in a deleted queue', async () => {
    await shop.queue.update({ capacity: 1 });
    const page = await buy();
    await inShop(page);
    await shop.queue.destroy();
    await shop.queue.create();
    await until(async () => (await fetchStatus(page)) === 401);
    await page.reload();
    await waitsAt(page, 1);
  });
});
