import { type Language, LANGUAGES } from '#waiting-page';

/** The language that was chosen, or else the one that the browser likes best. */
export function languageOf(chosen: string | null, acceptLanguage = ''): Language {
  const liked = acceptLanguage
    .toLowerCase()
    .split(',')
    .map((range) => ({ tag: /[a-z]+/.exec(range)?.[0], weight: Number(range.split('q=')[1] ?? 1) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
  const tags = [chosen, ...liked.map(({ tag }) => tag)];
  return tags.find((tag): tag is Language => LANGUAGES.includes(tag as Language)) ?? 'en';
}
