#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, InvalidArgumentError } from 'commander';
import type { DemoOptions } from './demo/demo.command.ts';

const { version, description } = createRequire(import.meta.url)('fairline/package.json') as {
  version: string;
  description: string;
};

function wholeNumberUpTo(max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text.trim()) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 0 to ${max}.`);
  };
}

const program = new Command('fairline').description(description).version(version).showHelpAfterError();

program
  .command('serve')
  .description('run the waiting room')
  .addHelpText(
    'after',
    `
Settings come from the environment:
  HOST, PORT             where to listen (127.0.0.1, 3000)
  REDIS_URL              the Redis to use; without it Fairline runs its own
  FAIRLINE_SECRET        32 characters or more; required with REDIS_URL
  FAIRLINE_ADMIN_TOKEN   16 characters or more; required with REDIS_URL
  FAIRLINE_DATA_DIR      the local Redis's files and generated secrets (.fairline)
  FAIRLINE_PUBLIC_URL    the address that browsers use; it may have a path
  FAIRLINE_TRUST_PROXY   proxies whose forwarding headers count (loopback)
  FAIRLINE_LOG_LEVEL     trace, debug, info, warn, error, fatal or silent (info)`,
  )
  .action(async () => {
    // Loaded on demand, so that no other command pays for the server.
    const { serve } = await import('../../server/src/main.ts');
    await serve();
  });

program
  .command('demo')
  .description('run a small shop behind a queue, with a simulated crowd')
  .option('--port <port>', "the shop's port; 0 is any free one", wholeNumberUpTo(65_535), 0)
  .option('--crowd <size>', 'how many visitors to simulate', wholeNumberUpTo(500), 40)
  .action(async (options: DemoOptions) => {
    const { demo } = await import('./demo/demo.command.ts');
    await demo(options);
  });

try {
  await program.parseAsync();
} catch (error) {
  process.stderr.write(`${(error as Error).message}\n`);
  process.exitCode = 1;
}
