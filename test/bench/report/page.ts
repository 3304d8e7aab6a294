import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { PROJECT_ROOT } from '../../support/replica.ts';

const PAGE = join(PROJECT_ROOT, 'docs/performance.md');
const CHART = join(PROJECT_ROOT, 'docs/performance.svg');
const TABLES = /(?<=<!-- bench -->).*?(?=<!-- \/bench -->)/s;

export function readPage(): string {
  const text = readFileSync(PAGE, 'utf8');
  if (!TABLES.test(text))
    throw new Error(`${PAGE} needs <!-- bench --> and <!-- /bench --> around the tables`);
  return text;
}

export async function writePage(tables: string, chart: string): Promise<void> {
  const text = readPage().replace(TABLES, () => `\n\n${tables}\n\n`);
  writeFileSync(PAGE, await format(text, { ...(await resolveConfig(PAGE)), filepath: PAGE }));
  writeFileSync(CHART, chart);
}
