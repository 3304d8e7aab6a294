import type { ContenderName, Scenario } from '../scenario.ts';
import { format } from './format.ts';
import { medianOf, type Rounds } from './medians.ts';

const HEADLINES = ['join', 'read', 'join-fsync', 'gate'];
const COLORS: Record<ContenderName, string> = {
  Fairline: '#2563eb',
  baseline: '#d97706',
  'bare node:http': '#9ca3af',
};
const TITLE = 'Requests a second on one core, with 1,000 waiting';
const WIDTH = 640;
const MARGIN = 16;
const BAR_LEFT = 128;
const BAR_ROOM = 440;
const ROW = 20;

/** Bars on one scale. The chart has its own background, so it reads the same on a light page and a dark one. */
export function chart(scenarios: Scenario[], results: Rounds): string {
  const groups = HEADLINES.flatMap((headline) => scenarios.filter(({ name }) => name === headline)).map(
    ({ name, title, entries }) => ({
      title,
      bars: entries
        .filter(({ size }) => size === 'shallow')
        .map(({ contender }) => ({ contender, rate: medianOf(results, name, { contender }) })),
    }),
  );
  const fastest = Math.max(...groups.flatMap(({ bars }) => bars.map(({ rate }) => rate)));

  let y = 28;
  const shapes = [`<text x="${MARGIN}" y="${y}" font-size="15" font-weight="bold">${TITLE}</text>`];
  for (const { title, bars } of groups) {
    y += ROW * 1.5;
    shapes.push(`<text x="${MARGIN}" y="${y}" font-weight="bold">${title}</text>`);
    for (const { contender, rate } of bars) {
      y += ROW;
      const width = Math.round((rate / fastest) * BAR_ROOM);
      shapes.push(
        `<text x="${MARGIN}" y="${y}">${contender}</text>`,
        `<rect x="${BAR_LEFT}" y="${y - 12}" width="${width}" height="15" rx="2" fill="${COLORS[contender]}"/>`,
        `<text x="${BAR_LEFT + width + 6}" y="${y}">${format(rate)}</text>`,
      );
    }
  }
  const height = y + ROW;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="sans-serif" font-size="13" fill="#1f2937">
<title>${TITLE}</title>
<rect width="${WIDTH}" height="${height}" rx="8" fill="#f9fafb"/>
${shapes.join('\n')}
</svg>
`;
}
