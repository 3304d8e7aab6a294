import { hash } from 'node:crypto';
import { existsSync, globSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { run } from './run-command.ts';

const RECORD = 'dist/.built-from';
const INPUTS = ['{apps,libs}/**/*.*', 'docs/proxies/*', '*.json', 'vite.config.*'];

export function buildIfNeeded(): void {
  if (existsSync(RECORD) && readFileSync(RECORD, 'utf8') === fingerprint()) return;
  console.error('Building.');
  // The output of a deleted source would otherwise stay, and be packed.
  rmSync('dist', { recursive: true, force: true });
  run('npm', 'run', 'build');
}

function fingerprint(): string {
  const files = globSync(INPUTS, { exclude: ['**/*.spec.ts'] }).sort();
  return hash('sha256', files.map((file) => `${file} ${statSync(file).mtimeMs}`).join('\n'));
}

// `npm run build` ends by running this file.
if (import.meta.filename === process.argv[1]) writeFileSync(RECORD, fingerprint());
