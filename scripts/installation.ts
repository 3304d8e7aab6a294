import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { run } from './run-command.ts';

type LockedPackages = Record<string, { version?: string; optional?: boolean }>;

/** npm's own record of what it installed, written only when an install has finished. */
const INSTALLED = 'node_modules/.package-lock.json';

export function installIfNeeded(): void {
  // A linked node_modules belongs to another checkout, and `npm ci` would empty it.
  if (lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink() || isInstalled()) return;
  console.error('Installing dependencies.');
  run('npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}

function isInstalled(): boolean {
  if (!existsSync(INSTALLED)) return false;
  const installed = packagesIn(INSTALLED);
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

function packagesIn(lockFile: string): LockedPackages {
  return (JSON.parse(readFileSync(lockFile, 'utf8')) as { packages: LockedPackages }).packages;
}
