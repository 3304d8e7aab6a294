/** A page that lasted this long was not part of a loop. */
const SETTLED_MS = 30_000;

let leaving = false;

/** Waits about this long, at random so that a crowd does not return as one. */
export function pause(seconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, seconds * (750 + 500 * Math.random())));
}

/** A request for the page claims an admission, so none is made for a visitor who is not looking. */
export async function untilVisible(): Promise<void> {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
  }
}

/** Lets the server decide anew. Should it keep answering with the same page, each trip waits longer. */
export async function askServer(): Promise<void> {
  if (leaving) return;
  leaving = true;
  const trips = performance.now() < SETTLED_MS ? Number(history.state) || 0 : 0;
  if (trips) await pause(Math.min(2 ** (trips - 1), 20));
  await untilVisible();
  history.replaceState(trips + 1, '');
  location.reload();
}
