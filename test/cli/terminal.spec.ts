import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { useStage } from '../support/stage.ts';
import { until } from '../support/wait.ts';
import { BIN, operatorEnv } from './fairline.ts';

const stage = useStage();
/** Node cannot open a pseudo-terminal, so the command is told that its pipes are one. */
const AS_TERMINAL = 'data:text/javascript,process.stdin.isTTY = process.stderr.isTTY = true';

function atTerminal(verb: string, ...args: string[]) {
  const child = spawn(process.execPath, ['--import', AS_TERMINAL, BIN, verb, stage.queue.name, ...args], {
    env: { ...operatorEnv(stage.proxy.url), TERM: 'xterm' },
  });
  const closed = once(child, 'close');
  let screen = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (screen += text));
  return {
    async exited() {
      // Unlike a terminal, an open pipe can keep the command alive.
      child.stdin.end();
      return (await closed)[0] as number;
    },
    shows: (text: string) => until(() => screen.includes(text)),
    type: (keys: string) => child.stdin.write(keys),
  };
}

test.each([
  ['clear', [], 'Remove all 2 from', '\r'],
  ['drain', ['--all'], 'Admit all 2 waiting', 'no\r'],
  ['remove', ['--number', '1'], 'who is waiting?', '\x03'],
  ['delete', ['--force'], 'with 2 in line', '\x04'],
])('%s asks first, and changes nothing without a yes', async (verb, args, question, keys) => {
  await stage.queue.fill(2);
  const terminal = atTerminal(verb, ...args);
  await terminal.shows(question);
  terminal.type(keys);
  await terminal.shows('Nothing was changed.');
  expect(await terminal.exited()).toBe(1);
  expect(await stage.queue.list()).toHaveLength(2);
});

test('a yes goes ahead', async () => {
  await stage.queue.fill(2);
  const terminal = atTerminal('clear');
  await terminal.shows('[y/N]');
  terminal.type('Y\r');
  expect(await terminal.exited()).toBe(0);
  expect(await stage.queue.list()).toEqual([]);
});

test('--yes skips the question, and the bar follows the counts while the drain lasts', async () => {
  await stage.queue.fill(10);
  stage.proxy.fault = ({ method }) => (method === 'POST' ? { status: 503 } : undefined);
  const terminal = atTerminal('drain', '--all', '--yes');
  await terminal.shows('0 of 10');
  await stage.queue.drain(5);
  await terminal.shows(`[${'#'.repeat(15)}${'-'.repeat(15)}] 5 of 10`);
  stage.proxy.fault = () => undefined;
  expect(await terminal.exited()).toBe(0);
  expect(await stage.queue.list()).toEqual([]);
});
