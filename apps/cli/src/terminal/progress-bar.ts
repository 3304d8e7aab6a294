import { grouped } from './wording.ts';

const MOST_CELLS = 30;

/** One line on stderr, drawn only when that is a terminal. */
export const progressBar = {
  get shown(): boolean {
    return process.stderr.isTTY && process.env.TERM !== 'dumb';
  },

  draw(done: number, total: number): void {
    if (!this.shown || total === 0) return;
    const label = ` ${grouped(done)} of ${grouped(total)}`;
    // A line that wraps could not be drawn over.
    const cells = Math.max(0, Math.min(MOST_CELLS, (process.stderr.columns || 80) - label.length - 3));
    const bar = '#'.repeat(Math.floor((cells * done) / total)).padEnd(cells, '-');
    process.stderr.write(`\r[${bar}]${label}\x1b[K`);
  },

  erase(): void {
    if (this.shown) process.stderr.write('\r\x1b[K');
  },
};
