import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { transformFile } from '@swc/core';
import { startProcess } from '../../support/processes.ts';
import { PROJECT_ROOT } from '../../support/replica.ts';
import type { Launch, Server } from './contender.ts';

// Inside node_modules, the output finds its libraries and stays out of git and the package.
const OUTPUT_DIR = join(PROJECT_ROOT, 'node_modules/.cache/fairline-bench');

async function compile(name: string): Promise<string> {
  const { code } = await transformFile(join(import.meta.dirname, `../servers/${name}.server.ts`), {
    jsc: {
      target: 'es2023',
      parser: { syntax: 'typescript', decorators: true },
      transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
    },
  });
  const output = join(OUTPUT_DIR, `${name}.mjs`);
  await mkdir(OUTPUT_DIR, { recursive: true });
  await writeFile(output, code);
  return output;
}

/** Compiles one of `servers/` ahead of time and runs it under plain Node.js, as Fairline's build is run. */
export async function startCompiled(name: 'baseline' | 'bare', { redisUrl, env }: Launch): Promise<Server> {
  const server = startProcess(process.execPath, [await compile(name)], {
    env: { ...process.env, ...env, REDIS_URL: redisUrl },
  });
  const [url] = await server.waitFor(/^http:\S+(?=\n)/m);
  return {
    url,
    pid: server.pid,
    async stop() {
      await server.kill();
    },
  };
}
