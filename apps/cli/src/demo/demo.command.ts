import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { runCrowd } from './crowd.ts';
import { shopListener } from './shop.ts';
import { ThrowawayFairline } from './throwaway-fairline.ts';

const QUEUE = 'demo';
const CAPACITY = 8;
const SETTINGS = {
  title: 'Moonrise: the first pressing',
  message: 'Only a few people fit in the shop at once. This page takes you in by itself.',
  capacity: CAPACITY,
  visitSeconds: 120,
};

export interface DemoOptions {
  port: number;
  crowd: number;
}

function banner(shopUrl: string, fairline: ThrowawayFairline, fairlineUrl: string, crowd: number): string {
  return `
The demo shop is open at ${shopUrl}

It holds ${CAPACITY} people, and ${crowd} simulated visitors want in. Open it, wait your turn, and buy a record.
A private window is another visitor.

  Fairline        ${fairlineUrl}
  Dashboard       ${fairlineUrl}/admin
  API reference   ${fairlineUrl}/docs
  Admin token     in ${fairline.adminTokenFile}

Ctrl-C stops everything and removes the data.
`;
}

/** Runs Fairline, a shop behind it and a crowd, until a signal comes or one of them fails. */
export async function demo({ port, crowd }: DemoOptions): Promise<void> {
  const stopping = new AbortController();
  // Repeated signals are taken too: under npm, one Ctrl-C arrives twice.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort());
  const stopped = once(stopping.signal, 'abort');

  const shop = createServer();
  await once(shop.listen(port, '127.0.0.1'), 'listening').catch((cause: Error) => {
    throw new Error(`The shop cannot have --port ${port}: ${cause.message}`, { cause });
  });
  const shopUrl = `http://127.0.0.1:${(shop.address() as AddressInfo).port}`;
  process.stdout.write('Starting Fairline…\n');
  const fairline = new ThrowawayFairline();
  const run = async (): Promise<void> => {
    const url = await fairline.listening;
    await fairline.configure(QUEUE, { ...SETTINGS, allowedOrigins: [shopUrl] });
    // Calls that Ctrl-C cuts short are no news.
    const onError = ({ message }: Error): void => void (stopping.signal.aborted || console.warn(message));
    shop.on('request', shopListener({ url, queue: QUEUE, onError }));
    await runCrowd({ queueUrl: `${url}/v1/queues/${QUEUE}`, shopUrl, size: crowd, signal: stopping.signal });
    process.stdout.write(banner(shopUrl, fairline, url, crowd));
    await fairline.failure;
  };
  try {
    await Promise.race([stopped, run()]);
  } finally {
    stopping.abort();
    shop.close().closeAllConnections();
    await fairline.remove();
  }
}
