import type { Worker } from 'node:cluster';

/** Closing one twice does nothing. */
interface Handle {
  close(): void;
}

/**
 * Node offers a worker one connection at a time, and holds it until the worker answers. If the worker dies first,
 * Node holds it for ever, and the caller waits for its own timeout. No public event shows the offer.
 */
export function hangUpOnOrphan(worker: Worker): void {
  const send = worker.process.send.bind(worker.process) as (...args: unknown[]) => boolean;
  let offered: Handle | undefined;
  worker.process.send = (message: unknown, ...rest: unknown[]): boolean => {
    if ((message as { act?: string }).act === 'newconn') offered = rest[0] as Handle;
    return send(message, ...rest);
  };
  // A worker that ends in good order has answered, and may have passed the connection on to another.
  worker.once('exit', (code) => code !== 0 && offered?.close());
}
