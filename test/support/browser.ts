import { chromium, type Browser, type BrowserContext, type Page } from 'playwright-core';
import { program } from './programs.ts';
import { until } from './wait.ts';

/** Resolves to loopback in the test browser, where unlike 127.0.0.1 it is not a secure context. */
export const PLAIN_HOST = 'shop.test';

export async function launchBrowser(): Promise<Browser> {
  const { path, env } = await program('chromium');
  return chromium.launch({
    executablePath: path,
    env: { ...process.env, ...env },
    args: ['--disable-quic', '--no-proxy-server', `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`],
  });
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
