// Makes the README's screenshots, from a real server and Redis.
import { join } from 'node:path';
import { signIn } from '../dashboard/operator.ts';
import { connected, launchBrowser } from '../support/browser.ts';
import { startRedis } from '../support/redis.ts';
import { PROJECT_ROOT, startReplica } from '../support/replica.ts';
import { playSale } from './sale.ts';

const QUEUE = 'moonrise';
const redis = await startRedis();
await playSale(redis.url, QUEUE);
const replica = await startReplica({ redisUrl: redis.url });
const browser = await launchBrowser();
try {
  const waiting = await browser.newPage({ viewport: { width: 390, height: 640 } });
  await waiting.goto(`${replica.url}/q/${QUEUE}`);
  await connected(waiting, 'live');
  await waiting
    .getByText(/about \d/i)
    .first()
    .waitFor();
  await waiting.screenshot({ path: join(PROJECT_ROOT, 'docs/waiting-page.png') });

  const dashboard = await browser.newPage({ viewport: { width: 1180, height: 820 } });
  await signIn(dashboard, `${replica.url}/admin#/queues/${QUEUE}`);
  await dashboard.locator('canvas').nth(2).waitFor();
  await dashboard.screenshot({ path: join(PROJECT_ROOT, 'docs/dashboard.png'), fullPage: true });
} finally {
  await browser.close();
  await replica.stop();
  await redis.stop();
}
