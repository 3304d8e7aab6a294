import axe from 'axe-core';
import type { Page } from 'playwright-core';

/** What axe finds wrong with the page as it is, in either colour scheme. */
export async function violations(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const found: string[] = [];
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const results = await page.evaluate<axe.Result[]>(
      'axe.run({ preload: false }).then((all) => all.violations)',
    );
    found.push(...results.map(({ id, nodes }) => `${colorScheme}: ${id} at ${String(nodes[0]?.html)}`));
  }
  return found;
}
