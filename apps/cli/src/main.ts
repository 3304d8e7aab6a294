#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { wholeNumber } from './arguments.ts';
import type { DemoOptions } from './demo/demo.command.ts';
import { EXIT, Failure } from './failure.ts';
import { addLineCommands } from './line/line.commands.ts';
import { addTicketCommands } from './line/ticket.commands.ts';
import { addQueueCommands } from './queues/queue.commands.ts';
import { addStatusCommands } from './queues/status.commands.ts';
import { warn } from './terminal/output.ts';

const { version, description } = createRequire(import.meta.url)('fairline/package.json') as {
  version: string;
  description: string;
};

const program = new Command('fairline')
  .description(description)
  .version(version)
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride()
  .addHelpText(
    'after',
    `
Beside the data folder of a running \`fairline serve\`, no variable is needed.
Elsewhere set FAIRLINE_URL and FAIRLINE_ADMIN_TOKEN (the admin token, or a key).

Exit codes: 0 done, 1 refused, 2 bad input, 3 server out of reach, 4 bad token.`,
  );

program
  .command('serve')
  .description('run the waiting room')
  .addHelpText(
    'after',
    `
Settings come from the environment:
  HOST, PORT             where to listen (127.0.0.1, 3000)
  REDIS_URL              the Redis to use; without it Fairline runs its own
  FAIRLINE_SECRET        32 characters or more; required with your own Redis
  FAIRLINE_ADMIN_TOKEN   16 characters or more; required with your own Redis
  FAIRLINE_WORKERS       processes that share the port: a number or auto (1)
  FAIRLINE_DATA_DIR      the local Redis's files and generated secrets (.fairline)
  FAIRLINE_PUBLIC_URL    the address that browsers use; it may have a path
  FAIRLINE_TRUST_PROXY   proxies whose forwarding headers count (loopback)
  FAIRLINE_LOG_LEVEL     trace, debug, info, warn, error, fatal or silent (info)

For Sentinel or Cluster, in place of REDIS_URL:
  REDIS_SENTINELS           host:port of each Sentinel, separated by commas
  REDIS_SENTINEL_NAME       the primary's name
  REDIS_SENTINEL_USERNAME, REDIS_SENTINEL_PASSWORD   if the Sentinels ask
  REDIS_CLUSTER_NODES       host:port of some nodes, separated by commas
  REDIS_USERNAME, REDIS_PASSWORD, REDIS_TLS          for either (TLS: false)

Limits, for each process:
  FAIRLINE_REPLICA_ACKS         Redis replicas that must have a write (auto)
  FAIRLINE_MAX_CONNECTIONS      sockets included (50000, or as ulimit -n allows)
  FAIRLINE_MAX_SOCKETS          live sockets (three quarters of the connections)
  FAIRLINE_SLOW_CLIENT_SECONDS  to send a request, or to read a reply (30)
  FAIRLINE_STOP_DELAY_SECONDS   to serve on, not ready, after SIGTERM (0)`,
  )
  .action(async () => {
    // Loaded on demand, so that no other command pays for the server.
    const { serve } = await import('../../server/src/main.ts');
    await serve();
  });

program
  .command('demo')
  .description('run a small shop behind a queue, with a simulated crowd')
  .option('--port <port>', "the shop's port; 0 is any free one", wholeNumber(0, 65_535), 0)
  .option('--crowd <size>', 'how many visitors to simulate', wholeNumber(0, 500), 40)
  .action(async (options: DemoOptions) => {
    const { demo } = await import('./demo/demo.command.ts');
    await demo(options);
  });

program.commandsGroup('Queues:');
addStatusCommands(program);
addQueueCommands(program);
program.commandsGroup('The line:');
addLineCommands(program);
addTicketCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    // Commander has already printed the help, the version or its complaint.
    process.exitCode = error.exitCode && EXIT.badInput;
  } else if (error instanceof Failure) {
    warn([error.message, ...error.advice]);
    process.exitCode = EXIT[error.kind];
  } else {
    warn((error as Error).message.split('\n'));
    process.exitCode = 1;
  }
}
