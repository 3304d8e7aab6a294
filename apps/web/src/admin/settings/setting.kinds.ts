import { readCount, readList } from '../figures.ts';

/** How one type of value is shown as text in a control, and read back. `read` throws what to tell the operator. */
export interface Kind<T> {
  control: 'text' | 'number' | 'lines' | 'time' | 'flag' | 'image' | Record<string, string>;
  placeholder?: string;
  show: (value: T) => string;
  read: (text: string) => T;
}

export const TEXT: Kind<string> = { control: 'text', show: (value) => value, read: (text) => text.trim() };
export const PARAGRAPH: Kind<string> = { ...TEXT, control: 'lines' };
export const IMAGE: Kind<string> = { ...TEXT, control: 'image' };
export const COUNT: Kind<number> = { control: 'number', show: String, read: readCount };
export const FLAG: Kind<boolean> = { control: 'flag', show: String, read: (text) => text === 'true' };
export const LIST: Kind<string[]> = { control: 'lines', show: (items) => items.join('\n'), read: readList };

function wallTime(instant: string): string {
  const date = new Date(instant);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace(/:00$/, '');
}

/** An instant, as the operator's own clock shows it. */
export const TIME: Kind<string> = {
  control: 'time',
  show: wallTime,
  read(text) {
    const instant = new Date(text).toISOString();
    if (!wallTime(instant).startsWith(text.slice(0, 16))) throw new Error('Your clocks skip that time.');
    return instant;
  },
};

export function oneOf<T extends string>(labels: Record<T, string>): Kind<T> {
  return { control: labels, show: (value) => value, read: (text) => text as T };
}

/** Empty means null, which `placeholder` puts in words. */
export function optional<T>(kind: Kind<T>, placeholder: string): Kind<T | null> {
  return {
    control: kind.control,
    placeholder,
    show: (value) => (value === null ? '' : kind.show(value)),
    read: (text) => (text.trim() === '' ? null : kind.read(text)),
  };
}
