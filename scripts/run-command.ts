import { spawnSync } from 'node:child_process';

/** Runs a command in the foreground, and ends this process if it fails. */
export function run(command: string, ...args: string[]): void {
  // Standard output stays free for what the caller prints, such as the JSON of `npm pack --json`.
  const { status, error } = spawnSync(command, args, { stdio: ['inherit', process.stderr, 'inherit'] });
  if (status === 0) return;
  console.error(`\`${[command, ...args].join(' ')}\` failed${error ? `: ${error.message}` : '.'}`);
  process.exit(status ?? 1);
}
