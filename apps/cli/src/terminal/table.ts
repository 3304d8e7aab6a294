import { visible } from './output.ts';
import { grouped } from './wording.ts';

export type Cell = string | number | null | undefined;

/** Rows as aligned lines. A column that holds numbers is set to the right. */
export async function table(rows: Cell[][]): Promise<string[]> {
  const texts = rows.map((row) =>
    row.map((cell) => (typeof cell === 'number' ? grouped(cell) : visible(cell ?? '-'))),
  );
  // Loading Unicode's widths takes longer than most commands do.
  const widthOf = texts.flat().some((text) => /\P{ASCII}/u.test(text))
    ? (await import('string-width')).default
    : (text: string): number => text.length;
  const columns = (texts[0] ?? []).map((_, at) => ({
    width: Math.max(...texts.map((row) => widthOf(row[at] ?? ''))),
    right: rows.some((row) => typeof row[at] === 'number'),
  }));
  return texts.map((row) =>
    columns
      .map(({ width, right }, at) => {
        const text = row[at] ?? '';
        const padding = ' '.repeat(width - widthOf(text));
        return right ? padding + text : text + padding;
      })
      .join('  ')
      .trimEnd(),
  );
}

/** One row for each item under a heading, without the columns that are empty throughout. */
export function tableOf<Item>(
  items: Item[],
  columns: Record<string, (item: Item) => Cell>,
): Promise<string[]> {
  const filled = Object.entries(columns).filter(([, cellOf]) => items.some((item) => cellOf(item) != null));
  return table([
    filled.map(([heading]) => heading),
    ...items.map((item) => filled.map(([, cellOf]) => cellOf(item))),
  ]);
}
