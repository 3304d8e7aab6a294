import type { Page } from 'playwright-core';
import { ADMIN_TOKEN } from '../support/replica.ts';

export const TABLET = { width: 820, height: 1180 };

/** Presses a button, which is the dialog's if one is open. */
export async function press(page: Page, name: string): Promise<void> {
  const dialog = page.getByRole('dialog');
  await ((await dialog.isVisible()) ? dialog : page).getByRole('button', { name, exact: true }).click();
}

export async function follow(page: Page, name: string): Promise<void> {
  await page.getByRole('link', { name, exact: true }).click();
  await page.locator('[aria-current]', { hasText: name }).waitFor();
}

export async function sees(page: Page, text: string | RegExp): Promise<void> {
  await page.getByText(text).first().waitFor();
}

export async function offerToken(page: Page, token: string): Promise<void> {
  await page.getByLabel('Admin token or key').fill(token);
  await press(page, 'Sign in');
}

export async function signIn(page: Page, url: string, token = ADMIN_TOKEN): Promise<void> {
  await page.goto(url);
  await offerToken(page, token);
  await sees(page, 'Sign out');
}

export async function find(page: Page, text: string): Promise<void> {
  await page.getByLabel('User id, number or alias').fill(text);
  await press(page, 'Find');
}
