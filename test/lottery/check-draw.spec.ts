import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lotOf } from '../../libs/queue/src/lottery/draw.ts';
import { at } from '../integration/sequences.ts';
import { PROJECT_ROOT } from '../support/replica.ts';
import { checkDraw } from './check-draw.ts';

const manual = readFileSync(join(PROJECT_ROOT, 'docs/lottery.md'), 'utf8');
const block = (language: string) => at(at(manual.split(`\`\`\`${language}\n`), 1).split('```'), 0);
const example = block('sh').match(/[0-9a-f]{32,}/g) ?? [];
const [seedHash, seed, draw] = [at(example, 0), at(example, 1), at(example, 2)];

test("the manual's example prints what the manual shows", () => {
  expect(checkDraw(...example)).toEqual({ status: 0, stdout: block('text'), stderr: '' });
});

test('one draw gets the lot that the server gives it', () => {
  expect(checkDraw(seedHash, seed, draw).stdout).toContain(`1. draw ${draw} lot ${lotOf(seed, draw)}\n`);
});

test('capitals and stray spaces change nothing', () => {
  expect(checkDraw(...example.map((value) => ` ${value.toUpperCase()}\r`)).stdout).toBe(block('text'));
});

test.each([
  ['another seed', [seedHash, '0'.repeat(64), draw], 'does not match'],
  ['the seed before its hash', [seed, seedHash, draw], 'Give the hash first'],
  ['a seed cut short', [seedHash, seed.slice(1), draw], 'seed must be 64 hexadecimal'],
  ['a ticket id for a draw', [seedHash, seed, '267714036743799809'], 'A draw must be 32 hexadecimal'],
  ['no draw', [seedHash, seed], 'Usage'],
])('%s is refused with the cause', (_, args, cause) => {
  expect(checkDraw(...args)).toEqual({ status: 1, stdout: '', stderr: expect.stringContaining(cause) });
});
