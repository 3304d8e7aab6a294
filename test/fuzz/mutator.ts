import fc from 'fast-check';

const ODD_TEXTS = [
  ...[
    '',
    ' ',
    '\0',
    '\r\n',
    '%',
    '%00',
    '%ff',
    '%ed%a0%80',
    '|',
    '.',
    '..',
    '/',
    '\\',
    '{',
    '}',
    '"',
    ',',
    ':',
  ],
  ...[
    '\ud800',
    '\udfff',
    '\u202e',
    '\ufeff',
    '한글',
    '🎟',
    'İ',
    '٣',
    '<b>',
    '$&',
    '%s',
    '*',
    '#',
    '?',
    '@',
    '[::1]',
  ],
  ...['0', '-1', '1e309', 'NaN', 'inf', '0x10', '9'.repeat(20), '18446744073709551615', 'null', 'true'],
  ...[
    '__proto__',
    'constructor',
    'toString',
    '{seq:0}',
    '{seq:99}',
    '{date}',
    'a'.repeat(257),
    'é'.repeat(700),
  ],
  ...[
    '0000-00-00T00:00:00Z',
    '9999-12-31T23:59:59-23:59',
    '2030-02-30T00:00:00Z',
    '::ffff:0:0/999',
    'fe80::1%lo',
  ],
  ...['//other.example', 'https://u:p@shop.example', 'http://[', 'https://xn--', 'javascript:0', 'data:,'],
];
const ODD_VALUES: unknown[] = [
  ...[null, true, false, 0, -1, 1, 0.5, 4, 1000, 1001, 1e9, 2 ** 31, 2 ** 53, 1e308, 5e-324],
  ...[
    [],
    [[]],
    [null],
    [{}],
    {},
    { length: 1e9 },
    { toString: null },
    { constructor: null },
    { constructor: {} },
  ],
  JSON.parse('{"__proto__": {"a": 1}}'),
];

/** Damages valid input. The same seed makes the same choices. */
export class Mutator {
  readonly #numbers: Iterator<number, undefined>;

  constructor(seed: number) {
    const endless = fc.infiniteStream(fc.noBias(fc.nat()));
    this.#numbers = fc.sample(endless, { seed, numRuns: 1 })[0] as Iterator<number, undefined>;
  }

  below(limit: number): number {
    return (this.#numbers.next().value as number) % limit;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }

  /** The result of one of the alternatives. */
  any<T>(...alternatives: (() => T)[]): T {
    return this.pick(alternatives)();
  }

  text(valid: string): string {
    const at = this.below(valid.length + 1);
    const [head, tail] = [valid.slice(0, at), valid.slice(at)];
    return this.any(
      () => this.pick(ODD_TEXTS),
      () => head,
      () => head + this.pick(ODD_TEXTS) + tail,
      () => head + String.fromCharCode(this.below(256)) + tail.slice(1),
      () => head + this.pick([...'09afAZ_-']) + tail.slice(1),
      () => valid + valid,
      () => this.#encodedPart(valid),
    );
  }

  /** Changes one thing somewhere inside a JSON value. */
  value(valid: unknown): unknown {
    if (this.below(5) === 0) return this.pick(this.pick([ODD_VALUES, ODD_TEXTS]));
    if (typeof valid === 'string') return this.text(valid);
    if (typeof valid !== 'object' || valid === null) return this.pick(ODD_VALUES);
    const entries: [string, unknown][] = Object.entries(valid);
    const entry = entries[this.below(entries.length || 1)];
    if (entry && this.below(5) > 0) entry[1] = this.value(entry[1]);
    else if (entry && this.below(2) > 0) entries.splice(entries.indexOf(entry), 1);
    else entries.push([this.pick(ODD_TEXTS), entry?.[1] ?? this.pick(ODD_VALUES)]);
    return Array.isArray(valid) ? entries.map(([, each]) => each) : Object.fromEntries(entries);
  }

  /** JSON text, which may no longer be JSON. */
  json(valid: unknown): string {
    const text = JSON.stringify(valid);
    if (this.below(4) > 0) return JSON.stringify(this.value(valid));
    return this.any(
      () => this.text(text),
      () => text.replace(/:("[^"]*"|\w+)/, `:${'['.repeat(5000)}${']'.repeat(5000)}`),
      () => text.replace(/:("[^"]*"|\w+)/, `:${'{"a":'.repeat(2500)}1e999${'}'.repeat(2500)}`),
    );
  }

  /** Tokens, cursors and JWTs are base64url between dots, so this damage gets past their decoding. */
  #encodedPart(valid: string): string {
    const parts = valid.split('.');
    const at = this.below(parts.length);
    const decoded = Buffer.from(parts[at] ?? '', 'base64url').toString('latin1');
    let changed: string;
    try {
      changed = this.json(JSON.parse(decoded));
    } catch {
      changed = decoded.slice(0, this.below(decoded.length + 1)) + this.pick(ODD_TEXTS);
    }
    return parts.with(at, Buffer.from(changed, 'latin1').toString('base64url')).join('.');
  }
}
