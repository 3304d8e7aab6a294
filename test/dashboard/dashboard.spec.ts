import type { Page } from 'playwright-core';
import { defaultSettings, type NewApiKey, type Scope } from '#protocol';
import { violations } from '../browser/violations.ts';
import { bodyOf, QueueApi, send } from '../support/api.ts';
import { PLAIN_HOST, setHidden, shows } from '../support/browser.ts';
import { ADMIN_TOKEN, startReplica } from '../support/replica.ts';
import { until } from '../support/wait.ts';
import { find, follow, offerToken, press, sees, signIn } from './operator.ts';
import { useTablets } from './tablet.ts';

const { stage, tablet, open } = useTablets();
const MARKUP = '<img src=x onerror=alert(1)><b>\u001b[31m';
const figure = (page: Page, name: string, text: string) => shows(page, `[data-figure=${name}]`, text);
const settings = async () => (await stage.queue.describe()).settings;
const makeKey = (scopes: Scope[], name = 'Desk') =>
  bodyOf(
    send<NewApiKey>('POST', `${stage.queue.url}/v1/admin/keys`, {
      token: ADMIN_TOKEN,
      json: { name, queues: [stage.queue.name], scopes },
    }),
  );

describe('a sale', () => {
  test('an operator creates a queue, sees joins, drains, pauses, and removes a ticket while the board follows', async () => {
    const page = await tablet({ timezoneId: 'Asia/Seoul' });
    const addresses: string[] = [];
    page.on('request', (request) => addresses.push(request.url(), page.url()));
    const queue = new QueueApi(stage.queue.url);
    await signIn(page, `${queue.url.replace('127.0.0.1', PLAIN_HOST)}/admin/`, ` ${ADMIN_TOKEN} `);
    await page.getByLabel('Name, as in').fill(queue.name.toUpperCase());
    await press(page, 'Create queue');
    await sees(page, 'Admission is manual: nobody will be admitted');
    expect((await queue.update({ publicBoard: true })).settings.timeZone).toBe('Asia/Seoul');

    const [first, second, third, fourth] = await queue.bulkJoin(
      [...'abcde'].map((id) => ({ userId: `user-${id}` })),
    );
    await figure(page, 'waiting', '5');
    const board = await tablet();
    await board.goto(`${queue.url}/q/${queue.name}/board`);
    const onBoard = (part: string, alias = '') => board.locator(part).getByText(alias, { exact: true });
    await onBoard('.next', first?.alias).waitFor();
    await page.getByLabel('From the front').fill('2');
    await press(page, 'Admit');
    await figure(page, 'inside', '2');
    await onBoard('.called', second?.alias).waitFor();
    await press(page, 'Pause');
    await sees(page, 'Paused. People can still join');

    await follow(page, 'Desk and tickets');
    const ways = {
      ' user-c ': third,
      [String(first?.sequence)]: first,
      [String(second?.number)]: second,
      [String(fourth?.alias.toLowerCase())]: fourth,
    };
    for (const [text, ticket] of Object.entries(ways)) {
      await find(page, text);
      await shows(page, 'tbody strong', String(ticket?.number));
    }
    await onBoard('.next', fourth?.alias).waitFor();
    await press(page, `Remove ${fourth?.number}`);
    await page.getByLabel('Reason').fill('Duplicate');
    await press(page, 'Remove the ticket');
    await sees(page, 'Removed: Duplicate');
    await onBoard('.next', fourth?.alias).waitFor({ state: 'detached' });
    expect(await queue.describe()).toMatchObject({
      settings: { status: 'paused' },
      counts: { waiting: 2, admitted: 2, removed: 1 },
    });

    await page.reload();
    await figure(page, 'waiting', '2');
    expect(addresses.filter((address) => address.includes(ADMIN_TOKEN))).toEqual([]);
    await press(page, 'Sign out');
    expect(await page.evaluate(() => sessionStorage.length + localStorage.length)).toBe(0);
  });

  test('sweeping changes wait for a confirmation', async () => {
    await stage.queue.fill(3);
    const page = await open('overview');
    await press(page, 'Clear the line…');
    await press(page, 'Cancel');
    await press(page, 'Admit everyone…');
    await press(page, 'Admit everyone');
    await sees(page, 'Admitted 3.');
    await stage.queue.fill(2);
    await press(page, 'Clear the line…');
    await press(page, 'Remove everyone');
    await sees(page, 'Removed 2.');
    await press(page, 'Close');
    await page.getByLabel('Message to visitors').fill('Sold out');
    await press(page, 'Close the queue');
    await sees(page, 'Visitors read: “Sold out”');
    expect(await settings()).toMatchObject({ status: 'closed', message: 'Sold out' });
    await press(page, 'Bypass');
    await press(page, 'Bypass the queue');
    await sees(page, 'Bypassed. The gate lets everyone through');

    await follow(page, 'Settings');
    await press(page, 'Delete this queue…');
    await page.getByLabel('The queue’s name').fill(stage.queue.name);
    await press(page, 'Delete the queue');
    await sees(page, 'New queue');
    await expect(stage.queue.describe()).rejects.toMatchObject({ code: 'queue_not_found' });
  });

  test('a drain that is retried after a lost reply and a 503 admits once, and the next one admits again', async () => {
    await stage.queue.fill(30);
    const page = await open('overview');
    for (const fault of ['lose-reply', { status: 503 }] as const) {
      stage.proxy.fault = ({ method }) => (method === 'POST' ? fault : undefined);
      await press(page, 'Admit');
      await sees(
        page,
        fault === 'lose-reply' ? 'out of reach. It may have gone through' : '(HTTP 503). It may',
      );
    }
    await figure(page, 'waiting', '20');
    stage.proxy.fault = () => undefined;
    await press(page, 'Admit');
    await sees(page, 'Admitted 10.');
    expect((await stage.queue.describe()).counts.waiting).toBe(20);
    await press(page, 'Admit');
    await figure(page, 'waiting', '10');
  });

  test('it says when the server is out of reach, recovers, and asks nothing while hidden', async () => {
    const page = await tablet();
    await page.clock.install();
    await signIn(page, `${stage.proxy.url}/admin#/queues/${stage.queue.name}`);
    await sees(page, '0 joined');
    stage.proxy.fault = () => 'lose-reply';
    await sees(page, /The server is out of reach. What you see is from/);
    stage.proxy.fault = () => undefined;
    await page.getByRole('alert').waitFor({ state: 'detached' });

    await setHidden(page, true);
    const fetches = await page.evaluateHandle(() => {
      const real = fetch;
      const made: unknown[] = [];
      window.fetch = (...call) => (made.push(call), real(...call));
      return made;
    });
    await stage.queue.fill(4);
    await page.clock.runFor(60_000);
    expect(await fetches.evaluate((made) => made.length)).toBe(0);
    await setHidden(page, false);
    await figure(page, 'waiting', '4');
    expect(await fetches.evaluate((made) => made.length)).toBeGreaterThan(0);
  });

  test('each snippet names this queue', async () => {
    const page = await open('connect');
    const { name } = stage.queue;
    expect(await page.getByLabel('Snippet').inputValue()).toContain(
      `expressGate({ url: '${stage.proxy.url}', queue: '${name}' })`,
    );
    for (const [proxy, path] of Object.entries({
      nginx: 'nginx',
      Caddy: '{fairline_step}',
      Traefik: 'forward',
    })) {
      await press(page, proxy);
      const snippet = await page.getByLabel('Snippet').inputValue();
      expect(snippet).toContain(`/v1/gate/${name}/${path}`);
      expect(snippet).not.toContain('sale');
    }
  });
});

describe('settings', () => {
  test('the form has every setting, keeps an edit through a refresh, sends only that, and shows a refusal', async () => {
    const page = await open('settings');
    await page.getByLabel('Most inside at once').fill('1.200');
    const names = await page
      .locator('.settings [name]')
      .evaluateAll((all) => all.map((field) => field.getAttribute('name')));
    expect(names.sort()).toEqual(Object.keys(defaultSettings('')).sort());
    await press(page, 'Save');
    await sees(page, 'Most inside at once: Enter a whole number');
    await page.getByLabel('Most inside at once').fill('1,200');
    await stage.queue.update({ title: 'Renamed', capacity: 7 });
    await until(async () => (await page.getByLabel('Title').inputValue()) === 'Renamed');
    await page.getByLabel('Most waiting').fill('');
    await page.getByLabel('Logo').setInputFiles('apps/web/src/icon.svg');
    await page.getByAltText('The logo').waitFor();
    const sent = page.waitForRequest((request) => request.method() === 'PATCH');
    await press(page, 'Save');
    expect((await sent).postDataJSON()).toEqual({
      capacity: 1200,
      maxWaiting: null,
      logo: expect.stringMatching(/^data:image\/svg/),
    });
    await sees(page, 'Saved.');

    await page.getByLabel('Time zone').fill('Mars/Olympus');
    await press(page, 'Save');
    const { detail } = (await stage.queue.admin('PATCH', '', { json: { timeZone: 'Mars/Olympus' } })).body;
    await shows(page, '[role=alert]', `Time zone: ${detail}`);
    expect(await page.getByLabel('Time zone').inputValue()).toBe('Mars/Olympus');
  });

  test("the opening time is in the browser's zone, summer time included", async () => {
    const page = await open('overview', { timezoneId: 'America/New_York' });
    const field = page.getByLabel('Opening time');
    await field.fill('2040-03-11T02:30');
    await press(page, 'Save');
    await sees(page, 'Your clocks skip that time.');
    await field.fill('2040-07-01T09:00');
    await press(page, 'Save');
    await sees(page, /Opens in .* at Jul 1, 2040, 9:00:00\sAM \(America\/New_York\)/);
    expect(Date.parse(String((await settings()).opensAt))).toBe(Date.parse('2040-07-01T13:00Z'));
    await stage.queue.update({ opensAt: '2040-12-01T09:00:00+09:00' });
    await until(async () => (await field.inputValue()) === '2040-11-30T19:00');
  });
});

describe('access', () => {
  test('a wrong token gets a clear message, and a run of guesses is slowed but not the admin', async () => {
    const replica = await startReplica();
    try {
      const [admin, guesser] = [await tablet(), await tablet()];
      await signIn(admin, `${replica.url}/admin`);
      await guesser.goto(`${replica.url}/admin`);
      await offerToken(guesser, 'wrong');
      await sees(guesser, 'That is neither the admin token nor a key in use.');
      const guess = () => send('GET', `${replica.url}/v1/admin/caller`, { token: crypto.randomUUID() });
      // Guesses are held until too many wait, and the rest are refused.
      const refusals = Array.from({ length: 40 }, async () => expect((await guess()).status).toBe(429));
      await Promise.any(refusals);
      await press(admin, 'Sign out');
      await offerToken(admin, ADMIN_TOKEN);
      await sees(admin, 'There are no queues yet.');
    } finally {
      await replica.kill();
      await replica.stop();
    }
  });

  test('a desk key made here calls, recalls and requeues, sees no other control, and is signed out when revoked', async () => {
    const [ticket] = await stage.queue.fill(2);
    const admin = await open('overview');
    await follow(admin, 'Keys');
    await admin.getByLabel('Name').fill('Window 2');
    await admin.getByLabel('Queues, with').fill(stage.queue.name);
    for (const scope of ['read:', 'serve:']) await admin.getByLabel(scope).check();
    await press(admin, 'Make key');
    const desk = await open('', { token: await admin.getByLabel('New token').inputValue() });
    const pressForCalled = (name: string) => desk.locator('.serving').getByRole('button', { name }).click();
    const called = () => stage.queue.ticket({ id: String(ticket?.id) });

    await desk.getByLabel('Desk, as').fill('2');
    await press(desk, 'Call next');
    await shows(desk, '.serving strong', String(ticket?.number));
    expect(await called()).toMatchObject({ state: 'admitted', desk: '2' });
    await sees(desk, `Called ${ticket?.number}.`);
    await desk.getByLabel('Desk, as').fill('3');
    await pressForCalled('Recall');
    await until(async () => (await called()).desk === '3');
    await sees(desk, `Called ${ticket?.number}.`);
    await pressForCalled('Requeue');
    await sees(desk, `Requeued ${ticket?.number}.`);
    expect(await called()).toMatchObject({ rank: 1 });
    expect(await desk.locator('nav a').allTextContents()).toEqual(['Queues', 'Desk and tickets', 'Overview']);
    expect(await desk.locator('h2').allTextContents()).toEqual(['My desk', 'Tickets']);
    await follow(desk, 'Overview');
    await shows(desk, 'h2', 'History');

    await admin.getByRole('row', { name: 'Window 2' }).getByRole('button').click();
    await press(admin, 'Revoke');
    await sees(desk, 'Your token was revoked or changed.');
    await follow(admin, 'Admin log');
    await admin.getByRole('row', { name: /Key “Window 2” 127.0.0.1 drain/ }).waitFor();
  });

  test('a key that may only join hands out tickets', async () => {
    const page = await open('', { token: (await makeKey(['join'])).token });
    await press(page, 'Add');
    await sees(page, /Ticket \d+-000001/);
    await shows(page, 'h2', 'Add visitors');
    expect(await page.getByRole('alert').count()).toBe(0);
  });
});

test('every view keeps markup as text, passes axe in light and dark, and does not scroll sideways', async () => {
  await stage.queue.update({ title: MARKUP, message: MARKUP });
  await stage.queue.bulkJoin([{ userId: MARKUP }, { userId: 'w'.repeat(256) }]);
  await makeKey(['read'], MARKUP);
  const page = await tablet();
  const check = async (ready: string) => {
    await page.locator(ready).first().waitFor();
    expect(await page.locator('body img, body b').count()).toBe(0);
    expect(await violations(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
  };
  const reply = await page.goto(`${stage.queue.url}/admin#/queues/${stage.queue.name}`);
  expect(reply?.headers()['content-security-policy']).toMatch(/^default-src 'none'(?!.*unsafe)/);
  await check('input');
  await offerToken(page, ADMIN_TOKEN);
  await check('canvas');
  await shows(page, 'h1', MARKUP);
  await press(page, 'Clear the line…');
  await check('dialog');
  await press(page, 'Cancel');
  const markup = ':text("onerror=alert(1)")';
  const views = {
    'Desk and tickets': `td ${markup}`,
    Settings: '[name=lanes]',
    'Connect a site': '.code',
    Queues: `td ${markup}`,
    Keys: `td ${markup}`,
    'Admin log': `td ${markup}`,
  };
  for (const [view, ready] of Object.entries(views)) {
    await follow(page, view);
    await check(ready);
  }
});
