// Brings a checkout, even a fresh one, to where `start`, `test` or `lint` can run. It needs only Node.js.
import { findOnPath, REDIS_PROGRAMS } from '../libs/local-redis/src/index.ts';
import { program } from '../test/support/programs.ts';
import { buildIfNeeded } from './build-record.ts';
import { installIfNeeded } from './installation.ts';
import { run } from './run-command.ts';

function brewRedisIfNeeded(): void {
  if (process.platform === 'darwin' && !findOnPath(...REDIS_PROGRAMS) && findOnPath('brew')) {
    console.error('Installing Redis with Homebrew.');
    run('brew', 'install', 'redis');
  }
}

const purpose = process.argv[2];

installIfNeeded();
if (purpose !== 'lint') buildIfNeeded();
if (purpose === 'start' && !process.env.REDIS_URL) brewRedisIfNeeded();
if (purpose === 'test') {
  brewRedisIfNeeded();
  // Fetched here so that no download counts against a test's time limit.
  await program('redis-server');
  await program('chromium').catch((error: unknown) =>
    console.error(`Browser tests will fail. ${String(error)}`),
  );
}
