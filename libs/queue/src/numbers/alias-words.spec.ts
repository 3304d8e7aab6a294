import { hash } from 'node:crypto';
import { ALIAS_WORDS } from './alias-words.ts';
import { aliasName, LANGUAGE_MARKS, readAlias } from './alias.ts';

const lists = Object.values(ALIAS_WORDS).flatMap((language) => Object.values(language));

it('has 128 different words in each list', () => {
  expect(lists.map((list) => [list.length, new Set(list).size])).toEqual(new Array(4).fill([128, 128]));
});

it('keeps the order that stored tickets refer to', () => {
  expect(hash('sha256', JSON.stringify(lists))).toBe(
    '7bc127de195d72255c121381ba284eb09d9b87e5a7b2ac769922d8b2868fab73',
  );
  expect(['67d', '1K', '467d', 'f9c000'].map(aliasName)).toEqual([
    'Brave Whale',
    '용감한 돌고래',
    'Brave Whale 2',
    'Able Acorn 1000',
  ]);
});

it.each(Object.entries(LANGUAGE_MARKS))(
  'reads every name in %s back, though spaces are ignored',
  (_, mark) => {
    const stored = Array.from({ length: 128 * 128 + 128 }, (_, index) => index.toString(16) + mark);
    expect(stored.filter((alias) => readAlias(aliasName(alias)) !== alias)).toEqual([]);
  },
);
