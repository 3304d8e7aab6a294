import type { BrowserContextOptions } from 'playwright-core';
import { useBrowser } from '../support/browser.ts';
import { useStage } from '../support/stage.ts';
import { signIn, TABLET } from './operator.ts';

/** Gives a spec a stage and tablets. A script error or a breach of the page's policy fails the test. */
export function useTablets() {
  const browser = useBrowser();
  const stage = useStage({ ownRedis: true });
  const faults: string[] = [];
  afterEach(() => expect(faults.splice(0)).toEqual([]));

  const tablet = async (options?: BrowserContextOptions) => {
    const page = await (await browser().newContext({ viewport: TABLET, ...options })).newPage();
    page.setDefaultTimeout(15_000);
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('console', (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
    return page;
  };
  /** Signs in at a tab of the stage's queue, through its proxy. */
  const open = async (
    tab: string,
    { token, ...options }: BrowserContextOptions & { token?: string } = {},
  ) => {
    const page = await tablet(options);
    await signIn(page, `${stage.proxy.url}/admin#/queues/${stage.queue.name}/${tab}`, token);
    return page;
  };
  return { stage, tablet, open };
}
