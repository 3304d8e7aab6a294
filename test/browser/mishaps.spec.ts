import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { QueueApi, send } from '../support/api.ts';
import { connected, launchOptions, onScreen, shows, useBrowser, visit } from '../support/browser.ts';
import { tempFolder } from '../support/processes.ts';
import { startRedis } from '../support/redis.ts';
import { startReplica } from '../support/replica.ts';
import { useStage } from '../support/stage.ts';
import { until } from '../support/wait.ts';
import { violations } from './violations.ts';

const stage = useStage();
const browser = useBrowser();

const proxied = () => stage.page(undefined, stage.proxy.url);
const pageLoads = () => stage.proxy.seen.filter(({ path }) => path.startsWith(`/q/${stage.queue.name}`));

async function withClock() {
  const context = await browser().newContext();
  await context.clock.install();
  return context;
}

test('a browser that blocks cookies is told so 20 times, with no loop and no ticket', async () => {
  const profile = tempFolder();
  mkdirSync(join(profile.path, 'Default'));
  const preferences = { profile: { default_content_setting_values: { cookies: 2 } } };
  writeFileSync(join(profile.path, 'Default/Preferences'), JSON.stringify(preferences));
  const context = await chromium.launchPersistentContext(profile.path, await launchOptions());
  try {
    const page = await context.newPage();
    for (let load = 0; load < 20; load++) {
      await page.goto(proxied());
      await onScreen(page, 'cookies');
    }
  } finally {
    await context.close();
    profile.remove();
  }
  expect(pageLoads()).toHaveLength(40);
  expect(await stage.queue.describe()).toMatchObject({ joined: 0 });
});

test('with WebSockets blocked the rank and the message still change', async () => {
  stage.proxy.blockSockets = true;
  await stage.queue.fill(1);
  const page = await visit(browser(), proxied());
  await connected(page, 'polling');
  await stage.queue.drain(1);
  await stage.queue.update({ message: 'Nearly there' });
  await shows(page, '[data-rank]', '1');
  await shows(page, '.message', 'Nearly there');
});

test('through a silent socket and a minute of failing polls the page says so, backs off and keeps its ticket', async () => {
  await stage.queue.fill(1);
  const context = await withClock();
  const page = await context.newPage();
  let silent = false;
  await page.routeWebSocket(/socket\.io/, (socket) => {
    socket.connectToServer().onMessage((message) => silent || socket.send(message));
  });
  await page.goto(proxied());
  await connected(page, 'live');
  const loads = pageLoads().length;
  const polls = () => stage.proxy.requests('GET', '/ticket').length;

  silent = true;
  stage.proxy.fault = () => ({ status: polls() % 2 ? 429 : 503 });
  await context.clock.fastForward(46_000);
  await shows(page, '.notice', 'Reconnecting. Your place is kept.');
  for (let second = 0; second < 60; second++) await context.clock.runFor(1000);
  expect(polls()).toBeGreaterThan(1);
  expect(polls()).toBeLessThan(15);
  await shows(page, '[data-rank]', '2');

  await stage.queue.drain(1);
  stage.proxy.fault = () => undefined;
  await until(async () => {
    await context.clock.runFor(1000);
    return (await page.textContent('[data-rank]')) === '1';
  });
  expect(pageLoads()).toHaveLength(loads);
  expect(await stage.queue.describe()).toMatchObject({ joined: 2 });
});

test('an open page follows its queue through deletion into the new one, and joins once', async () => {
  const context = await withClock();
  const page = await visit(context, stage.page());
  await connected(page, 'live');
  await stage.queue.destroy();
  await onScreen(page, 'unknown');
  await page.waitForLoadState();
  await stage.queue.create({ title: 'Second sale' });
  await context.clock.fastForward(7000);
  await shows(page, 'h1', 'Second sale');
  await connected(page, 'live');
  expect(await stage.queue.describe()).toMatchObject({ joined: 1 });
});

test('a page whose token the API keeps refusing goes back to the server ever more slowly', async () => {
  stage.proxy.blockSockets = true;
  const body = JSON.stringify({ code: 'unauthorized', detail: 'Not this queue.' });
  stage.proxy.fault = ({ path }) => (path.endsWith('/ticket') ? { status: 401, body } : undefined);
  const page = await visit(browser(), proxied());
  await until(async () => (await page.evaluate('history.state')) === 2);
  expect(pageLoads().length).toBeLessThanOrEqual(5);
  expect(await stage.queue.describe()).toMatchObject({ joined: 1 });
});

test('with Redis down a newcomer gets a page that retries, and no return address is taken on trust', async () => {
  const redis = await startRedis({ args: ['--appendonly', 'yes', '--appendfsync', 'always'] });
  const replica = await startReplica({ redisUrl: redis.url });
  try {
    const queue = new QueueApi(replica.url);
    await queue.create();
    await queue.summary();
    await redis.kill();
    const away = '?return=https://elsewhere.example/';
    expect((await send('GET', `${replica.url}/q/${queue.name}${away}`)).status).toBe(400);
    const unseen = await send('GET', `${replica.url}/q/never-seen${away}`);
    expect([unseen.status, unseen.headers['retry-after'], unseen.headers.location]).toEqual([
      503,
      '5',
      undefined,
    ]);

    const context = await withClock();
    const page = await context.newPage();
    for (const lang of ['ko', 'en']) {
      expect((await page.goto(`${replica.url}/q/${queue.name}?lang=${lang}`))?.status()).toBe(503);
      await onScreen(page, 'unavailable');
      expect(await violations(page)).toEqual([]);
    }
    await redis.restart();
    await until(async () => {
      await context.clock.fastForward(7000);
      return page.locator('[data-rank="1"]').count();
    });
  } finally {
    await replica.stop();
    await redis.stop();
  }
});
