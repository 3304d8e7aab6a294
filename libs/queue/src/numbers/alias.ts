import type { AliasLanguage } from '#protocol';
import { ALIAS_WORDS } from './alias-words.ts';

const WORDS = 128;
const PLAIN_NAMES = WORDS * WORDS;

/** A stored alias is its index in hexadecimal, then its language's mark. */
export const LANGUAGE_MARKS: Record<AliasLanguage, string> = { en: '', ko: 'K' };

/** The name at an index of the candidate order: every plain name, then each again with 2, with 3, and so on. */
export function aliasName(stored: string): string {
  const { adjectives, nouns } = ALIAS_WORDS[stored.endsWith(LANGUAGE_MARKS.ko) ? 'ko' : 'en'];
  const index = parseInt(stored, 16);
  const name = `${adjectives[Math.floor(index / WORDS) % WORDS]} ${nouns[index % WORDS]}`;
  return index < PLAIN_NAMES ? name : `${name} ${Math.floor(index / PLAIN_NAMES) + 1}`;
}
