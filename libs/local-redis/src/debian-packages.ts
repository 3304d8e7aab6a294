import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, globSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { findOnPath, type Program } from './program.ts';

const run = promisify(execFile);

export interface DebianRecipe {
  /** The packages to unpack; whatever they need and the machine lacks comes too. */
  packages: readonly [string, ...string[]];
  /** The program's path inside them, such as `usr/bin/wrk`. */
  executable: string;
}

/**
 * Unpacks the distribution's own packages into the user's cache, once and without root.
 * Resolves to undefined on a system without apt.
 */
export async function unpackProgram(
  recipe: DebianRecipe,
  announce: (message: string) => void,
): Promise<(Program & { root: string }) | undefined> {
  if (!findOnPath('apt-get') || !findOnPath('dpkg-deb')) return undefined;
  const root = await cacheFolder(recipe);
  if (!existsSync(root)) {
    announce(`Unpacking this system's ${recipe.packages.join(', ')} into ${root} (once, without root).`);
    await unpack(recipe.packages, root);
  }
  const libraries = globSync('{usr/,}lib/{*-linux-*,*-linux-*/pulseaudio}', { cwd: root });
  const env = {
    ...process.env,
    PATH: searchPath([join(root, 'usr/bin')], process.env.PATH),
    LD_LIBRARY_PATH: searchPath(
      libraries.map((folder) => join(root, folder)),
      process.env.LD_LIBRARY_PATH,
    ),
  };
  return { path: join(root, recipe.executable), env, root };
}

function searchPath(folders: string[], inherited: string | undefined): string {
  return [...folders, inherited].filter(Boolean).join(delimiter);
}

/** A home folder can outlive a release of the system, or be shared between machines. */
async function cacheFolder({ packages }: DebianRecipe): Promise<string> {
  const system = [await readFile('/etc/os-release', 'utf8'), process.arch, ...packages].join('\n');
  const digest = createHash('sha256').update(system).digest('hex').slice(0, 12);
  return join(
    process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
    'fairline',
    `${packages[0]}-${digest}`,
  );
}

async function unpack(packages: readonly string[], root: string): Promise<void> {
  await mkdir(dirname(root), { recursive: true });
  const work = await mkdtemp(`${root}.partial-`);
  try {
    const tree = join(work, 'tree');
    for (const archive of await download(packages, work)) await run('dpkg-deb', ['--extract', archive, tree]);
    // The tree appears whole or not at all. Of two processes that race, the loser uses the winner's.
    await rename(tree, root).catch((error: unknown) => {
      if (!existsSync(root)) throw error;
    });
  } catch (cause) {
    const reason = (cause as Error).message.trim();
    throw new Error(`Could not fetch it. Try \`sudo apt-get install ${packages.join(' ')}\`.\n${reason}`, {
      cause,
    });
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}

/** apt checks signatures and resolves dependencies as usual, but keeps all its state in `work`. */
async function download(packages: readonly string[], work: string): Promise<string[]> {
  await mkdir(join(work, 'lists/partial'), { recursive: true });
  await mkdir(join(work, 'archives/partial'), { recursive: true });
  // The system's hooks expect root, and act on the system's own state.
  const withoutHooks = join(work, 'apt.conf');
  await writeFile(withoutHooks, '#clear APT::Update;\n#clear DPkg;\n');
  const options = [
    `Dir::State::lists=${join(work, 'lists')}`,
    `Dir::State::extended_states=${join(work, 'extended_states')}`,
    `Dir::Cache=${work}`,
    `Dir::Cache::archives=${join(work, 'archives')}`,
    'Debug::NoLocking=true',
    'Acquire::Languages=none',
    'Acquire::Retries=3',
  ].flatMap((option) => ['-o', option]);
  const apt = ['-qq', '-c', withoutHooks, ...options];
  // One broken third-party source fails the update, yet leaves the distribution's lists usable.
  const update = await run('apt-get', [...apt, 'update']).catch(
    (error: unknown) => error as { stderr: string },
  );
  const install = ['install', '--download-only', '--reinstall', '--no-install-recommends', ...packages];
  await run('apt-get', [...apt, ...install]).catch((cause: unknown) => {
    throw new Error(update.stderr + (cause as { stderr: string }).stderr, { cause });
  });
  return globSync('archives/*.deb', { cwd: work }).map((archive) => join(work, archive));
}
