import { createInterface } from 'node:readline/promises';
import { Failure } from '../failure.ts';
import { visible } from './output.ts';

export interface Confirmable {
  yes?: boolean;
}

/** Asks a person at a terminal, and rejects unless they agree. A script is never asked. */
export async function confirm({ yes }: Confirmable, question: () => string | Promise<string>): Promise<void> {
  if (yes || !process.stdin.isTTY || !process.stderr.isTTY) return;
  const prompt = `${visible(await question())} [y/N] `;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D reject, and leave the cursor after the prompt.
  const answer = await terminal.question(prompt).catch(() => void process.stderr.write('\n'));
  terminal.close();
  if (!/^y(es)?$/i.test(answer?.trim() ?? '')) throw new Failure('refused', 'Nothing was changed.');
}
