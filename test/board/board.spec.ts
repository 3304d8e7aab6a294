import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { violations } from '../browser/violations.ts';
import { send } from '../support/api.ts';
import { connected, shows, useBrowser, visit } from '../support/browser.ts';
import { PROJECT_ROOT } from '../support/replica.ts';
import { useStage } from '../support/stage.ts';

const stage = useStage();
const browser = useBrowser();
const TV = { width: 1920, height: 1080 };

async function openBoard(locale = 'en', path = '/board'): Promise<Page> {
  await stage.queue.update({ publicBoard: true });
  const context = await browser().newContext({ locale, viewport: TV });
  const page = await visit(context, stage.page(undefined, stage.proxy.url) + path);
  await connected(page, 'live');
  return page;
}

const texts = (page: Page, selector: string) => page.locator(selector).allTextContents();

test('there is no board unless publicBoard is on', async () => {
  expect((await send('GET', `${stage.page()}/board`)).status).toBe(404);
  expect((await send('GET', `${stage.queue.url}/q/missing/board`)).status).toBe(404);
  await stage.queue.update({ publicBoard: true });
  const { status, headers } = await send('GET', `${stage.page()}/board`);
  expect(status).toBe(200);
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'/);
  expect(headers['content-security-policy']).not.toContain('unsafe');
});

test('under a path prefix it follows drains, the newest call first', async () => {
  const tickets = await stage.queue.fill(4);
  const numbers = tickets.map(({ number }) => number);
  const page = await openBoard();
  expect(await texts(page, '#next .number')).toEqual(numbers);
  expect(await page.getByText('Please wait for your number').isVisible()).toBe(true);

  await stage.queue.drain(1, { desk: '2' });
  await shows(page, '#newest .desk', 'Desk 2');
  await stage.queue.drain(1, { desk: 'Pharmacy' });
  await shows(page, '#newest .desk', 'Pharmacy');
  expect(await texts(page, '#newest bdi')).toEqual([numbers[1], tickets[1]?.alias, 'Pharmacy']);
  expect(await texts(page, '#earlier bdi')).toEqual([numbers[0], tickets[0]?.alias, 'Desk 2']);
  expect(await texts(page, '#next .number')).toEqual(numbers.slice(2));
  await shows(page, '#waiting', '2 waiting');
});

test('markup stays text, and no user id reaches the browser', async () => {
  const markup = '</title><img src=x>$&';
  await stage.queue.update({ title: markup, message: markup });
  await stage.queue.bulkJoin([{ userId: 'private-1' }, { userId: 'private-2' }]);
  await stage.queue.drain(1, { desk: '<b>$&' });
  const page = await openBoard();
  await shows(page, '#newest .desk', '<b>$&');
  expect(await texts(page, 'title, h1, #message')).toEqual([markup, markup, markup]);
  expect(await page.locator('img, b').count()).toBe(0);
  const data = await (await page.waitForResponse(/\/v1\/queues\/.*\/board$/)).text();
  expect(data).toContain('"called":[{');
  expect(data + (await page.content())).not.toContain('private-');
});

test('it says when it is out of touch or switched off, and recovers by itself', async () => {
  await stage.queue.fill(1);
  const page = await openBoard();
  await page.context().setOffline(true);
  await page.getByText('Not up to date').waitFor();
  expect(await violations(page)).toEqual([]);
  await page.context().setOffline(false);
  await page.getByText('Not up to date').waitFor({ state: 'hidden' });

  await stage.queue.update({ publicBoard: false });
  await page.getByText('switched off').waitFor();
  expect(await page.locator('#next').isVisible()).toBe(false);
  await stage.queue.update({ publicBoard: true });
  await page.locator('#next .number').waitFor();
});

test.each([
  ['en', '/board', 'Now serving'],
  ['ko', '/board', '호출 번호'],
  ['en', '/board/?lang=ko', '호출 번호'],
])('a full board for %s at %s fits a TV, with no violation', async (locale, path, heading) => {
  await stage.queue.update({ color: '#008060', message: 'Please have your ID ready.' });
  await stage.queue.fill(30);
  await stage.queue.drain(12, { desk: '12' });
  const page = await openBoard(locale, path);
  await shows(page, '.called h2', heading);
  expect(await page.evaluate('getComputedStyle(document.querySelector("main")).borderTopColor')).toBe(
    'rgb(0, 128, 96)',
  );
  const cut = await page.evaluate(() =>
    [...document.querySelectorAll('html, .called, .called .entry, .number')]
      .filter(
        (each) =>
          each.scrollWidth > each.clientWidth ||
          (!each.matches('bdi') && each.scrollHeight > each.clientHeight),
      )
      .map(({ textContent }) => textContent),
  );
  expect(cut).toEqual([]);
  expect(await violations(page)).toEqual([]);
});

test('the board shares no file with the waiting page', () => {
  const manifest = readFileSync(join(PROJECT_ROOT, 'dist/apps/web/manifest.json'), 'utf8');
  const board = (JSON.parse(manifest) as Record<string, object>)['src/board/main.ts'];
  expect(board).toHaveProperty('file');
  expect(board).not.toHaveProperty('imports');
});
