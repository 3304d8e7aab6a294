/** A Markdown table, or nothing if it has no rows. */
export function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column]?.length ?? 0)));
  return [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
    .join('\n');
}

/** NaN stands for what was not measured, and gives nothing. */
export function format(value: number, digits = value < 100 ? 1 : 0, unit = ''): string {
  if (Number.isNaN(value)) return '';
  return (
    value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits }) + unit
  );
}

export const times = (ratio: number): string => format(ratio, 2, 'x');
export const percent = (ratio: number): string => format(ratio * 100, 0, '%');
