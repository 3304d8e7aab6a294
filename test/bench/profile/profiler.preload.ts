import { renameSync, writeFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { once } from 'node:events';

// Loaded into the server, so that a profile covers the measured seconds and neither start nor warm-up.
// One SIGUSR2 starts it and the next writes it.

async function record(file: string): Promise<void> {
  await once(process, 'SIGUSR2');
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  writeFileSync(`${file}.part`, '');

  await once(process, 'SIGUSR2');
  const { profile } = await session.post('Profiler.stop');
  session.disconnect();
  writeFileSync(`${file}.part`, JSON.stringify(profile));
  renameSync(`${file}.part`, file);
}

async function recordEach(file: string): Promise<void> {
  for (;;) await record(file);
}

void recordEach(String(process.env.BENCH_PROFILE_FILE));
