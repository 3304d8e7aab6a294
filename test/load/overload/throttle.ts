// Lets a process run for a share of the time: throttle.ts <pid> <share>. Apart from the load, so that it keeps time.
import { setTimeout as sleep } from 'node:timers/promises';

const PERIOD_MS = 50;
const [pid, share] = process.argv.slice(2).map(Number) as [number, number];

process.on('SIGTERM', () => {
  process.kill(pid, 'SIGCONT');
  process.exit();
});
process.stdout.write('Throttling\n');
for (;;) {
  process.kill(pid, 'SIGSTOP');
  await sleep(PERIOD_MS * (1 - share));
  process.kill(pid, 'SIGCONT');
  await sleep(PERIOD_MS * share);
}
