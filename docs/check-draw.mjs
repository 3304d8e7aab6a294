// Recomputes a Fairline lottery from its public values. It needs only Node.js; lottery.md explains it.
import { createHash, createHmac } from 'node:crypto';
import process from 'node:process';

function fail(message) {
  process.stderr.write(`${message}\n`);
  process.exit(1);
}

// The values are hashed as text, so case and stray spaces would change the result.
function hexText(name, value, length) {
  const text = value.trim().toLowerCase();
  if (text.length === length && /^[0-9a-f]+$/.test(text)) return text;
  return fail(`${name} must be ${length} hexadecimal characters, not ${JSON.stringify(value)}.`);
}

const args = process.argv.slice(2);
if (args.length < 3) fail('Usage: node check-draw.mjs <seedHash> <seed> <draw>...');

const seedHash = hexText('seedHash', args[0], 64);
const seed = hexText('seed', args[1], 64);
const draws = args.slice(2).map((draw) => hexText('A draw', draw, 32));

if (createHash('sha256').update(seed).digest('hex') !== seedHash) {
  fail('The seed does not match seedHash. Give the hash first, and both from the same opening.');
}

const lines = draws
  .map((draw) => ({ draw, lot: createHmac('sha256', seed).update(draw).digest().readUIntBE(0, 6) }))
  .sort((a, b) => a.lot - b.lot)
  .map(({ draw, lot }, index) => `${index + 1}. draw ${draw} lot ${lot}\n`);

process.stdout.write(`The seed matches seedHash.\n${lines.join('')}`);
