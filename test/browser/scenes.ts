import type { Page } from 'playwright-core';
import type { QueueSettings, Ticket } from '#protocol';
import { connected, onScreen, setHidden } from '../support/browser.ts';
import type { Stage } from '../support/stage.ts';

/** Brings a page with no cookies into one state. */
export type Scene = (page: Page, stage: Stage) => Promise<unknown>;

function arriving(settings: Partial<QueueSettings>, query?: Record<string, string>): Scene {
  return async (page, stage) => {
    await stage.queue.update(settings);
    await page.goto(stage.page(query));
  };
}

function whileWaiting(event: (ticket: Ticket, stage: Stage, page: Page) => Promise<unknown>): Scene {
  return async (page, stage) => {
    await page.goto(stage.page(undefined, stage.proxy.url));
    await connected(page, 'live');
    await event((await stage.queue.list())[0] as Ticket, stage, page);
  };
}

const notice = (page: Page) => page.locator('.notice').waitFor();

/** By name: the screen that is reached, and how. */
export const SCENES: Record<string, [screen: string, scene: Scene]> = {
  waiting: [
    'waiting',
    async (page, stage) => {
      await stage.queue.update({ ratePerMinute: 60, message: 'Seats for Saturday are still available.' });
      await stage.queue.fill(2000);
      await page.goto(stage.page());
      await stage.queue.drain(750);
      await page.locator('[data-rank^="12"]').waitFor();
    },
  ],
  'about to leave': ['waiting', whileWaiting((_ticket, _stage, page) => page.click('summary'))],
  paused: ['waiting', arriving({ status: 'paused' })],
  reconnecting: [
    'waiting',
    whileWaiting(async (_ticket, { proxy }, page) => {
      proxy.fault = () => ({ status: 503 });
      proxy.blockSockets = true;
      proxy.dropSockets();
      await notice(page);
    }),
  ],
  countdown: ['countdown', arriving({ opensAt: new Date(Date.now() + 9e6).toISOString() })],
  away: [
    'away',
    whileWaiting(async (_ticket, { queue }, page) => {
      await setHidden(page, true);
      await queue.update({ capacity: 1, claimSeconds: 4 });
    }),
  ],
  admitted: ['admitted', whileWaiting((_ticket, { queue }) => queue.drain(1, { desk: '2' }))],
  left: [
    'left',
    whileWaiting(async (_ticket, _stage, page) => {
      await page.click('summary');
      await page.click('button');
    }),
  ],
  finished: [
    'finished',
    whileWaiting(async (ticket, { queue }) => {
      await queue.drain(1);
      await queue.act('finish', ticket);
    }),
  ],
  expired: [
    'expired',
    whileWaiting(async (_ticket, { queue }) => {
      await queue.update({ visitSeconds: 1 });
      await queue.drain(1);
    }),
  ],
  removed: ['removed', whileWaiting((_ticket, { queue }) => queue.clear({ reason: 'Sold out' }))],
  closed: ['closed', arriving({ status: 'closed', message: 'Sold out' })],
  full: [
    'full',
    async (page, stage) => {
      await stage.queue.fill(1);
      await arriving({ maxWaiting: 1 })(page, stage);
    },
  ],
  busy: [
    'busy',
    async (page, stage) => {
      await stage.queue.join();
      await arriving({ joinsPerMinutePerIp: 1 })(page, stage);
    },
  ],
  invite: ['invite', arriving({ inviteOnly: true })],
  'invite refused': [
    'invite',
    async (page, stage) => {
      await stage.queue.update({ inviteOnly: true, inviteUrl: `${stage.queue.url}/healthz` });
      await page.goto(`${stage.page()}#invite=nonsense`);
      await page.locator('a.button').waitFor();
    },
  ],
  cookies: ['cookies', (page, stage) => page.goto(stage.page({ cookie: String(Date.now()) }))],
  unknown: ['unknown', (page, stage) => page.goto(`${stage.queue.url}/q/no-such-queue`)],
  'bad link': ['bad-link', arriving({}, { return: 'https://elsewhere.example/' })],
  bypass: ['open', arriving({ status: 'bypass' })],
};

export async function play(name: string, page: Page, stage: Stage): Promise<void> {
  const [screen, scene] = SCENES[name] as [string, Scene];
  await scene(page, stage);
  await onScreen(page, screen);
}
