import { countdownText, estimateText } from './durations.ts';
import { TEXTS } from './texts.ts';

test.each([
  [null, 'Not known yet'],
  [59, 'Under a minute'],
  [95, 'About 2 min'],
  [3590, 'About 1 hr'],
  [5000, 'About 1 hr 25 min'],
  [20_000, 'About 6 hr'],
  [300_000, 'About 3 days'],
])('an estimate of %s s reads "%s"', (seconds, text) => {
  expect(estimateText(TEXTS.en, seconds)).toBe(text);
});

test.each([
  [-1, 'Opening…'],
  [65, '01:05'],
  [3600, '01:00:00'],
  [86_401, '1 day 00:00:01'],
])('a countdown of %s s reads "%s"', (seconds, text) => {
  expect(countdownText(TEXTS.en, seconds)).toBe(text);
});
