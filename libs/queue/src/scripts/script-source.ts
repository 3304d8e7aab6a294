import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const LUA_FOLDER = join(import.meta.dirname, '../../lua');

export const SCRIPT_NAMES: readonly string[] = readdirSync(LUA_FOLDER)
  .filter((file) => file.endsWith('.lua'))
  .map((file) => file.slice(0, -'.lua'.length));

/** Gives the text of a file under lua/, named without its extension. */
export type LuaReader = (name: string) => string;

export const readLuaFile: LuaReader = (name) => readFileSync(join(LUA_FOLDER, `${name}.lua`), 'utf8');

/** A script as Redis gets it: each `--#include` line is replaced by that helper, the first time it is named. */
export function readScript(name: string, read: LuaReader = readLuaFile): string {
  const included = new Set<string>();
  const expand = (file: string): string => {
    if (included.has(file)) return '';
    included.add(file);
    return read(file).replace(/^--#include (\S+)\r?\n/gm, (_, helper: string) => expand(helper));
  };
  return expand(name);
}
