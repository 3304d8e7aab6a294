import { ALIAS_LANGUAGES, type AliasLanguage } from '#protocol';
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

/** The stored form of a typed alias, whatever its case, spacing and punctuation. */
export function readAlias(text: string): string | undefined {
  const typed = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
  const [, name = '', suffix = '1'] = /^(\D+)([1-9]\d{0,6})?$/.exec(typed) ?? [];
  for (const language of ALIAS_LANGUAGES) {
    const { adjectives, nouns } = ALIAS_WORDS[language];
    for (const [row, adjective] of adjectives.entries()) {
      if (!name.startsWith(adjective.toLowerCase())) continue;
      const column = nouns.findIndex((noun) => noun.toLowerCase() === name.slice(adjective.length));
      const index = (Number(suffix) - 1) * PLAIN_NAMES + row * WORDS + column;
      if (column >= 0) return index.toString(16) + LANGUAGE_MARKS[language];
    }
  }
  return undefined;
}
