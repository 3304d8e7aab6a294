import type { Command } from 'commander';
import { AdminApi } from './api/admin.api.ts';
import { ApiFailure } from './api/api.failure.ts';
import { findServer } from './api/server-address.ts';
import { queueName } from './arguments.ts';
import { endQuietlyWithPipe, print } from './terminal/output.ts';

export interface Session {
  api: AdminApi;
  json: boolean;
  /** Prints the API's reply under --json, and otherwise the lines for people. */
  show: (reply: unknown, lines: () => string[] | Promise<string[]>) => Promise<void>;
}

export function verb(program: Command, name: string, description: string): Command {
  return program.command(name).description(description).option('--json', "print the API's reply");
}

export function queueVerb(program: Command, name: string, description: string): Command {
  return verb(program, name, description).argument('<queue>', "the queue's name", queueName);
}

export const YES = ['-y, --yes', 'do not ask, even on a terminal'] as const;

/** A verb's action: `run` gets a session before the arguments and options that commander passes. */
export function withSession<Arguments extends unknown[]>(
  run: (session: Session, ...given: Arguments) => Promise<void>,
): (this: Command, ...given: Arguments) => Promise<void> {
  return async function (...given) {
    endQuietlyWithPipe();
    const json = this.opts().json === true;
    const show: Session['show'] = async (reply, lines) => {
      if (!json) print(await lines());
      else if (reply !== undefined) print([JSON.stringify(reply)]);
    };
    try {
      await run({ api: new AdminApi(findServer(process.env)), json, show }, ...given);
    } catch (error) {
      if (error instanceof ApiFailure) await show(error.problem, () => []);
      throw error;
    }
  };
}
