import { ENGLISH } from './texts.en.ts';
import { KOREAN } from './texts.ko.ts';

export type Texts = typeof ENGLISH;

export const TEXTS = { en: ENGLISH, ko: KOREAN } satisfies Record<string, Texts>;

export type Language = keyof typeof TEXTS;

export const LANGUAGES = Object.keys(TEXTS) as Language[];
