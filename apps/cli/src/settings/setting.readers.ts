import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { wholeNumberIn } from '../typed-number.ts';
import { withLocalOffset } from './local-time.ts';

/** Turns what a person typed into a setting's type. Limits are the server's to check. */
export interface Reader<Value> {
  /** What to type, for the help. */
  form: string;
  /** Throws an error whose message completes a sentence that begins with the setting's name. */
  read: (typed: string) => Value;
}

const OFF = /^(off|null|none|)$/i;
const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, min: 60, h: 3_600, d: 86_400 };
const IMAGE_TYPES: Record<string, string> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.webp': 'webp',
  '.svg': 'svg+xml',
};

function refuse(expected: string, typed: string): never {
  throw new Error(`must be ${expected}, not "${typed}"`);
}

export function orOff<Value>({ form, read }: Reader<Value>): Reader<Value | null> {
  return { form: `${form}|off`, read: (typed) => (OFF.test(typed.trim()) ? null : read(typed)) };
}

export function oneOf<Value extends string>(values: readonly Value[]): Reader<Value> {
  return {
    form: values.join('|'),
    read: (typed) =>
      values.find((value) => value === typed.trim().toLowerCase()) ??
      refuse(`one of ${values.join(', ')}`, typed),
  };
}

export const TEXT: Reader<string> = { form: 'text', read: (typed) => typed };

export const WORD: Reader<string> = { form: 'text', read: (typed) => typed.trim() };

export const COUNT: Reader<number> = {
  form: 'number',
  read(typed) {
    const count = wholeNumberIn(typed);
    return Number.isNaN(count) ? refuse('a whole number', typed) : count;
  },
};

export const SECONDS: Reader<number> = {
  form: 'duration',
  read(typed) {
    const [, amount = '', unit = 's'] = /^(.*?)(s|min|m|h|d)?$/.exec(typed.trim().toLowerCase()) ?? [];
    const seconds = wholeNumberIn(amount) * Number(UNIT_SECONDS[unit]);
    return Number.isNaN(seconds) ? refuse('whole seconds, or like 10m, 2h or 1d', typed) : seconds;
  },
};

export const SWITCH: Reader<boolean> = {
  form: 'on|off',
  read(typed) {
    if (/^(on|true|yes|1)$/i.test(typed.trim())) return true;
    return /^(off|false|no|0)$/i.test(typed.trim()) ? false : refuse('on or off', typed);
  },
};

/** No item holds a comma, a space or a quote, so a JSON array is read too. An origin may end in "[::1]". */
export const LIST: Reader<string[]> = {
  form: 'a,b',
  read(typed) {
    const items = typed.trim().replace(/^\[(.*)\]$/s, '$1');
    return OFF.test(items) ? [] : items.split(/[\s,"']+/).filter(Boolean);
  },
};

export const TIME: Reader<string> = { form: 'time', read: (typed) => withLocalOffset(typed.trim()) };

/** A shell takes a bare "#" for a comment, so it may be left out. */
export const COLOR: Reader<string> = { form: 'rrggbb', read: (typed) => typed.trim().replace(/^#?/, '#') };

export const IMAGE: Reader<string> = {
  form: 'file',
  read(typed) {
    if (typed.startsWith('data:')) return typed;
    const type = IMAGE_TYPES[extname(typed).toLowerCase()] ?? refuse('a PNG, JPEG, WebP or SVG file', typed);
    try {
      return `data:image/${type};base64,${readFileSync(typed, 'base64')}`;
    } catch (cause) {
      throw new Error(`cannot be read: ${(cause as Error).message}`, { cause });
    }
  },
};
