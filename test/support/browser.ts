import { chromium, type Browser, type BrowserContext, type LaunchOptions, type Page } from 'playwright-core';
import { program } from './programs.ts';
import { until } from './wait.ts';

/** Resolves to loopback in the test browser, where unlike 127.0.0.1 it is not a secure context. */
export const PLAIN_HOST = 'shop.test';

export async function launchOptions(): Promise<LaunchOptions> {
  const { path, env } = await program('chromium');
  return {
    executablePath: path,
    env: { ...process.env, ...env },
    args: ['--disable-quic', '--no-proxy-server', `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`],
  };
}

export async function launchBrowser(): Promise<Browser> {
  return chromium.launch(await launchOptions());
}

/** Gives the calling spec a browser, whose visitors are gone after each test. */
export function useBrowser(): () => Browser {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  }, 300_000);
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(() => browser.close());
  return () => browser;
}

/** Opens `url` in a new tab. A browser stands for a new visitor, and a context for one who is already here. */
export async function visit(visitor: Browser | BrowserContext, url: string): Promise<Page> {
  const context = 'newContext' in visitor ? await visitor.newContext() : visitor;
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** Waits until the element at `selector` has exactly this text. */
export async function shows(page: Page, selector: string, text: string): Promise<void> {
  await until(async () => {
    expect(await page.locator(selector).allTextContents()).toEqual([text]);
    return true;
  });
}

export async function connected(page: Page, connection: string): Promise<void> {
  await page.locator(`main[data-connection=${connection}]`).waitFor();
}

export async function onScreen(page: Page, screen: string): Promise<void> {
  await page.locator(`main[data-screen=${screen}]`).waitFor();
}

/** A driven browser's tabs are always visible, so this tells the page otherwise. */
export async function setHidden(page: Page, hidden: boolean): Promise<void> {
  await page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);
}
