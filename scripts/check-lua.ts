// Runs luacheck on each script as Redis gets it, with its includes expanded.
import { spawnSync } from 'node:child_process';
import { readLuaFile, readScript, SCRIPT_NAMES } from '../libs/queue/src/scripts/script-source.ts';
import { program } from '../test/support/programs.ts';

/** A script need not use everything that a helper file defines. */
function readMarked(name: string): string {
  const source = readLuaFile(name);
  return name.startsWith('lib/') ? source.replace(/^local .*/gm, '$& -- luacheck: ignore 211') : source;
}

const { path, env } = await program('luacheck');
const failed = SCRIPT_NAMES.filter((name) => {
  const args = ['--quiet', '--formatter', 'plain', '--codes', '--filename', `${name}.lua (expanded)`, '-'];
  return (
    spawnSync(path, args, { env, input: readScript(name, readMarked), stdio: ['pipe', 'inherit', 'inherit'] })
      .status !== 0
  );
});
console.log(`luacheck: ${SCRIPT_NAMES.length - failed.length} of ${SCRIPT_NAMES.length} scripts are clean.`);
if (failed.length > 0) process.exitCode = 1;
