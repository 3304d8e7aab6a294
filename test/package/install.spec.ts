import { execFile } from 'node:child_process';
import { cpSync, existsSync, globSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as client from '#client';
import { startProcess, tempFolder } from '../support/processes.ts';
import { cleanEnv, PROJECT_ROOT } from '../support/replica.ts';
import { FIRST_VISITOR_SERVED, pasteBanner, Standalone } from '../support/standalone.ts';

const INSTALL_TIMEOUT_MS = 300_000;

/** `npm test` puts this checkout's tools on the PATH, where they could stand in for ones that a user lacks. */
const PATH = process.env.PATH?.replace(/[^:]*node_modules\/\.bin:/g, '');

async function run(cwd: string, command: string, ...args: string[]) {
  return (await promisify(execFile)(command, args, { cwd, env: { ...cleanEnv(), PATH } })).stdout.trim();
}

/** What a commit of the working tree would hold: no build and no dependencies. */
async function copySources(to: string) {
  const files = await run(
    PROJECT_ROOT,
    'git',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  );
  for (const file of files.split('\0')) {
    if (file && existsSync(join(PROJECT_ROOT, file))) cpSync(join(PROJECT_ROOT, file), join(to, file));
  }
}

async function packed(checkout: string) {
  symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(checkout, 'node_modules'));
  return join(checkout, await run(checkout, 'npm', 'pack', '--silent'));
}

async function committed(checkout: string) {
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@localhost', '-c', 'commit.gpgsign=false'];
  await run(checkout, 'git', 'init');
  await run(checkout, 'git', 'add', '--all');
  await run(checkout, 'git', ...author, 'commit', '--quiet', '--no-verify', '--message', 'Snapshot');
  return `git+file://${checkout}`;
}

describe.each([
  ['npm pack', packed],
  ['a git URL', committed],
])('installed in an empty folder from %s', (_, publish) => {
  let home: Standalone;
  const installed = (path: string) => join(home.cwd, 'node_modules', path);

  beforeAll(async () => {
    home = new Standalone();
    const checkout = tempFolder();
    await copySources(checkout.path);
    writeFileSync(join(home.cwd, 'package.json'), '{}');
    await run(
      home.cwd,
      'npm',
      'install',
      '--prefer-offline',
      '--no-audit',
      '--no-fund',
      await publish(checkout.path),
    );
    checkout.remove();
  }, INSTALL_TIMEOUT_MS);
  afterAll(() => home.dispose());

  test('`fairline serve` joins, reads, drains and serves its pages', async () => {
    const server = await home.start({}, installed('.bin/fairline'));
    expect(await pasteBanner(server)).toMatchObject(FIRST_VISITOR_SERVED);
    const page = await fetch(`${server.url}/q/demo`);
    const script = /<script[^>]* src="([^"]+)"/.exec(await page.text())?.[1];
    const replies = await Promise.all([
      fetch(new URL(String(script), page.url)),
      fetch(`${server.url}/docs`),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([200, 200]);
    expect(replies[0].headers.get('content-type')).toContain('javascript');
  });

  test('`fairline` tells its version and its commands', async () => {
    const { version } = JSON.parse(readFileSync(join(PROJECT_ROOT, 'package.json'), 'utf8')) as {
      version: string;
    };
    expect(await run(home.cwd, installed('.bin/fairline'), '--version')).toBe(version);
    expect(await run(home.cwd, installed('.bin/fairline'), '--help')).toMatch(/^ +serve /m);
  });

  test('`fairline/client` imports, and has its types', async () => {
    const script = `console.log(Object.keys(await import('fairline/client')).sort().join())`;
    const names = await run(home.cwd, process.execPath, '--input-type=module', '--eval', script);
    expect(names.split(',')).toEqual(Object.keys(client).sort());

    writeFileSync(join(home.cwd, 'use.mts'), `export { ${names} } from 'fairline/client';`);
    const tsc = join(PROJECT_ROOT, 'node_modules/.bin/tsc');
    expect(await run(home.cwd, tsc, '--noEmit', '--strict', '--module', 'nodenext', 'use.mts')).toBe('');
  });

  test.each([
    ['fairline/gate', 'Gate,GateError'],
    ['fairline/gate/express', 'expressGate'],
    ['fairline/gate/fastify', 'fastifyGate'],
    ['fairline/gate/fetch', 'fetchGate,honoGate'],
    ['fairline/gate/nest', 'FairlineGuard'],
  ])('`%s` loads no framework and nothing of the server, by import or require', async (entry, names) => {
    for (const load of ['await import', "createRequire(process.cwd() + '/')"]) {
      const script = `
        import { createRequire, registerHooks } from 'node:module';
        const urls = [];
        registerHooks({ load: (url, context, next) => (urls.push(url), next(url, context)) });
        console.log(JSON.stringify([Object.keys(${load}('${entry}')).join(), ...urls]));`;
      const output = await run(home.cwd, process.execPath, '--input-type=module', '--eval', script);
      const [exported, ...urls] = JSON.parse(output) as string[];
      const owners = urls.map((url) => /.*node_modules\/(fairline\/dist\/\w+\/[^/]+|[^/]+)/.exec(url)?.[1]);
      expect(exported).toBe(names);
      expect(new Set(owners.filter(Boolean))).toEqual(
        new Set(['fairline/dist/libs/gate', 'fairline/dist/libs/protocol', 'cookie', 'jose', 'lru-cache']),
      );
    }
  });

  test('the gate has its types, which need no framework', async () => {
    const entries = ['', '/express', '/fastify', '/fetch', '/nest'];
    writeFileSync(
      join(home.cwd, 'gate.mts'),
      entries.map((entry) => `export * from 'fairline/gate${entry}';`).join('\n'),
    );
    const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node'];
    expect(await run(home.cwd, join(PROJECT_ROOT, 'node_modules/.bin/tsc'), ...flags, 'gate.mts')).toBe('');
  });

  test('`fairline demo` runs a shop behind the gate', async () => {
    const demo = startProcess(installed('.bin/fairline'), ['demo'], { cwd: home.cwd, env: cleanEnv() });
    const reply = demo.waitFor(/(?<=open at )\S+(?=\n)/).then(([url]) => fetch(url));
    expect((await reply.finally(() => demo.kill('SIGINT'))).status).toBe(401);
    expect(await demo.exited()).toBe(0);
  });

  test('no tests and no build records ship', () => {
    expect(
      globSync(['**/*.spec.*', '**/*.tsbuildinfo', 'dist/.*', 'test'], { cwd: installed('fairline') }),
    ).toEqual([]);
  });
});
