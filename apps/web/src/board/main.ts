// The board shares no module with the waiting page, which would then have to load that part as a second file.
import type { Board } from '#protocol';
import './board.css';
import { showBoard } from './board.view.ts';

const POLL_MS = 1_000;
const TIMEOUT_MS = 4_000;
/** One lost reply is not worth alarming a room. */
const STALE_AFTER_MS = 3_000;

const { dataset } = document.querySelector('main') as HTMLElement;
let shown = '';
let answeredAtMs = performance.now();

async function refresh(): Promise<void> {
  const response = await fetch(String(dataset.source), {
    cache: 'no-store',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const json = await response.text();
  const off = response.status === 404;
  if (!response.ok && !off) throw new Error(`The board's data was refused with ${response.status}.`);
  if (!off && json !== shown) {
    showBoard(JSON.parse(json) as Board);
    shown = json;
  }
  dataset.connection = off ? 'off' : 'live';
  answeredAtMs = performance.now();
}

function poll(): void {
  void refresh()
    .catch(() => {
      if (performance.now() - answeredAtMs >= STALE_AFTER_MS) dataset.connection = 'stale';
    })
    .finally(() => setTimeout(poll, POLL_MS));
}

poll();
