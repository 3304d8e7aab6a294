import { globSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type DebianRecipe,
  findOnPath,
  findRedis,
  type Program,
  unpackProgram,
} from '../../libs/local-redis/src/index.ts';

interface Recipe extends DebianRecipe {
  /** Other names that it has on the PATH. */
  aliases?: string[];
  /** What the program needs in order to find its files below `root`. */
  relocate?: (root: string) => NodeJS.ProcessEnv;
}

const RECIPES = {
  chromium: {
    packages: ['chromium', 'fonts-dejavu-core'],
    executable: 'usr/lib/chromium/chromium',
    aliases: [
      'chromium-browser',
      'google-chrome',
      '/Applications/Chromium.app/Contents/MacOS/Chromium',
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    ],
    relocate(root) {
      const file = join(root, 'fonts.conf');
      const folders =
        '<dir prefix="relative">usr/share/fonts</dir><cachedir prefix="xdg">fontconfig</cachedir>';
      writeFileSync(file, `<fontconfig>${folders}</fontconfig>`);
      return { FONTCONFIG_FILE: file };
    },
  },
  luacheck: {
    packages: ['lua-check', 'lua5.1', 'lua-argparse', 'lua-filesystem'],
    executable: 'usr/bin/luacheck',
    relocate: (root) => ({
      LUA_PATH: `${root}/usr/share/lua/5.1/?.lua;${root}/usr/share/lua/5.1/?/init.lua;;`,
      LUA_CPATH: `${root}/${globSync('usr/lib/*/lua/5.1', { cwd: root }).join()}/?.so;;`,
    }),
  },
  'redis-cli': { packages: ['redis-tools'], executable: 'usr/bin/redis-cli', aliases: ['valkey-cli'] },
  nginx: { packages: ['nginx'], executable: 'usr/sbin/nginx', aliases: ['/usr/sbin/nginx'] },
  caddy: { packages: ['caddy'], executable: 'usr/bin/caddy' },
  curl: { packages: ['curl'], executable: 'usr/bin/curl' },
  openssl: { packages: ['openssl'], executable: 'usr/bin/openssl' },
  wrk: { packages: ['wrk'], executable: 'usr/bin/wrk' },
  // Debian 12 ships it inside the server's package; later releases have one of its own, which that one needs.
  promtool: { packages: ['prometheus'], executable: 'usr/bin/promtool' },
} satisfies Record<string, Recipe>;

export type ProgramName = keyof typeof RECIPES | 'redis-server';

function announce(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** A program from the PATH, or else from Debian's packages. Run it with the `env` that comes with it. */
export async function program(name: ProgramName): Promise<Program> {
  if (name === 'redis-server') return findRedis(announce);
  const recipe: Recipe = RECIPES[name];
  const installed = findOnPath(name, ...(recipe.aliases ?? []));
  if (installed) return installed;
  const unpacked = await unpackProgram(recipe, announce);
  if (!unpacked) throw new Error(`Install ${name} and put it on the PATH.`);
  return { path: unpacked.path, env: { ...unpacked.env, ...recipe.relocate?.(unpacked.root) } };
}
