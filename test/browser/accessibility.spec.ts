import { connected, onScreen, shows, useBrowser, visit } from '../support/browser.ts';
import { useStage } from '../support/stage.ts';
import { play, SCENES } from './scenes.ts';
import { violations } from './violations.ts';

const stage = useStage();
const browser = useBrowser();
const PHONE = { width: 320, height: 640 };

/** These last only as long as the page does, or would change on a reload. */
const FLEETING = ['about to leave', 'reconnecting', 'away', 'invite refused', 'cookies'];

describe('a narrow phone has no violation and no sideways scroll, in light and dark', () => {
  const cases = Object.keys(SCENES).flatMap((name): [string, string[]][] =>
    FLEETING.includes(name)
      ? [
          [name, ['en']],
          [name, ['ko']],
        ]
      : [[name, ['en', 'ko']]],
  );
  test.each(cases)('%s in %j', async (name, languages) => {
    const page = await (await browser().newContext({ locale: languages[0], viewport: PHONE })).newPage();
    await play(name, page, stage);
    for (const language of languages) {
      if (language !== languages[0]) await page.click(`footer a[lang=${language}]`);
      await page.locator(`html[lang=${language}]`).waitFor();
      await page.waitForLoadState();
      await onScreen(page, String(SCENES[name]?.[0]));
      expect(await violations(page)).toEqual([]);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width);
    }
  });
});

test.each(['#ffff00', '#000000', '#808080'])(
  'the colour %s is applied and keeps text readable',
  async (color) => {
    await stage.queue.update({ color });
    const page = await visit(browser(), stage.page());
    await page.click('summary');
    const rgb = [...Buffer.from(color.slice(1), 'hex')].join(', ');
    expect(await page.evaluate('getComputedStyle(document.body).borderTopColor')).toBe(`rgb(${rgb})`);
    expect(await violations(page)).toEqual([]);
  },
);

test('a screen reader hears news at once, and of many ranks only the latest', async () => {
  await stage.queue.fill(5);
  const context = await browser().newContext();
  await context.clock.install();
  const page = await visit(context, stage.page());
  await connected(page, 'live');
  for (const rank of ['5', '4', '3']) {
    await stage.queue.drain(1);
    await shows(page, '[data-rank]', rank);
  }
  await shows(page, '[role=status]', '');
  await context.clock.fastForward(30_000);
  await shows(page, '[role=status]', '2 people ahead of you');
  await stage.queue.drain(3, { desk: '4' });
  await shows(page, '[role=status]', 'It is your turn. Please go to desk 4.');
});
