import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { connected, onScreen, shows, useBrowser, visit } from '../support/browser.ts';
import { useStage } from '../support/stage.ts';

const stage = useStage();
const browser = useBrowser();

let logins: number;
let fragment: string;
/** A site's login, which sends each visitor straight back. */
const login = createServer(({ url = '' }, reply) => {
  logins++;
  reply
    .writeHead(302, {
      location: String(new URL(url, 'http://login').searchParams.get('return')) + `&back=1${fragment}`,
    })
    .end();
});
const inviteUrl = () => `http://127.0.0.1:${(login.address() as AddressInfo).port}/login?from=queue`;

beforeAll(() => once(login.listen(0, '127.0.0.1'), 'listening'));
beforeEach(() => void (logins = 0));
afterAll(() => void login.close());

test('an invite-only visitor goes for an invite, comes back in line, and keeps the fragment', async () => {
  await stage.queue.update({ inviteOnly: true, inviteUrl: inviteUrl() });
  fragment = `#invite=${await stage.queue.invite({ userId: 'u1' })}`;
  const site = `${stage.queue.url}/healthz`;
  const page = await visit(browser(), `${stage.page({ return: site })}#/seat?id=3`);
  await connected(page, 'live');
  expect(page.url()).not.toContain('invite');
  expect(await stage.queue.list()).toMatchObject([{ userId: 'u1' }]);
  await stage.queue.drain(1);
  await page.waitForURL(`${site}#/seat?id=3`);
  expect(logins).toBe(1);
});

test.each(['', '#invite=nonsense'])(
  'a visitor who comes back with "%s" is not sent round again',
  async (given) => {
    await stage.queue.update({ inviteOnly: true, inviteUrl: inviteUrl() });
    fragment = given;
    const page = await visit(browser(), stage.page({ lang: 'en' }));
    await page.waitForURL(/back=1/);
    await page.locator('a.button').waitFor();
    await onScreen(page, 'invite');
    expect(await page.locator('.notice').allTextContents()).toEqual(
      given ? ['Your invite is not valid, or has expired.'] : [],
    );
    expect(logins).toBe(1);
  },
);

test.each([
  ['members', '1'],
  ['general', '3'],
])('an invite to the lane %s replaces the anonymous ticket of the same arrival', async (lane, rank) => {
  await stage.queue.update({ lanes: ['members', 'general'] });
  await stage.queue.fill(2);
  const page = await visit(
    browser(),
    `${stage.page()}#invite=${await stage.queue.invite({ userId: 'u1', lane })}`,
  );
  await connected(page, 'live');
  await shows(page, '[data-rank]', rank);
  expect((await stage.queue.list()).filter(({ userId }) => userId === 'u1')).toHaveLength(1);
  expect(await stage.queue.describe()).toMatchObject({ counts: { waiting: 3, left: 1 } });
});

test('a visitor who comes with an invite gets its place although others join while the page loads', async () => {
  const page = await (await browser().newContext()).newPage();
  await page.route('**/invite', (route) => stage.queue.fill(3).then(() => route.continue()));
  await page.goto(`${stage.page()}#invite=${await stage.queue.invite({ userId: 'u1' })}`);
  await shows(page, '[data-rank]', '4');
  expect((await stage.queue.list())[3]).toMatchObject({ userId: 'u1' });
});

test('an anonymous ticket that is ahead is kept, and no second place is left behind', async () => {
  const page = await visit(browser(), stage.page());
  await connected(page, 'live');
  const before = [...(await stage.queue.list()), ...(await stage.queue.fill(2))].map(({ id }) => id);
  const reloaded = page.waitForEvent('load');
  await page.evaluate(`location.hash = 'invite=${await stage.queue.invite({ userId: 'u1' })}'`);
  await reloaded;
  await shows(page, '[data-rank]', '1');
  expect((await stage.queue.list()).map(({ id }) => id)).toEqual(before);
});

test("with no wait, a return address's own empty fragment keeps the invite from the site", async () => {
  await stage.queue.update({ capacity: 1 });
  const site = `${stage.queue.url}/healthz#`;
  const invite = await stage.queue.invite({ userId: 'u1' });
  const page = await visit(browser(), `${stage.page({ return: site })}#invite=${invite}`);
  expect(await page.evaluate('location.href')).toBe(site);
});
