import type { Browser } from 'playwright-core';
import { launchBrowser, PLAIN_HOST, shows, visit } from '../support/browser.ts';
import { type Replica, startReplica } from '../support/replica.ts';
import { openScene, type Scene } from './scene.ts';

let replica: Replica;
let browser: Browser;
let scene: Scene;

beforeAll(async () => {
  [replica, browser] = await Promise.all([startReplica(), launchBrowser()]);
  scene = await openScene(replica.url, 'Express');
});
afterAll(async () => {
  await Promise.all([browser.close(), scene.close()]);
  await replica.stop();
});

test('on another host at capacity 1, the second visitor waits and lands on the exact address', async () => {
  const shop = `http://${PLAIN_HOST}:${scene.site.port}`;
  await scene.queue.update({ capacity: 1, allowedOrigins: [shop] });
  const address = `${shop}/p?a=1&a=2&q=a%2Bb%20c%25&k=한글#/seat?id=3`;
  const exact = new URL(address).href;

  const first = await visit(browser, address);
  expect(first.url()).toBe(exact);
  expect(await first.textContent('body')).toContain('"ticketId"');
  expect(await first.evaluate(() => document.cookie)).not.toContain('fairline');

  const second = await visit(browser, address);
  await shows(second, '[data-rank]', '1');
  expect(new URL(second.url()).origin).toBe(replica.url);

  await first.goto(`${shop}/checkout`);
  await second.waitForURL((url) => url.origin === shop);
  expect(second.url()).toBe(exact);
  const [admitted] = await scene.queue.list('admitted');
  expect(await second.textContent('body')).toContain(`"ticketId":"${admitted?.id}"`);

  await shows(await visit(browser, second.url()), '[data-rank]', '1');
  await first.goto(address);
  await shows(first, '[data-rank]', '2');
});
