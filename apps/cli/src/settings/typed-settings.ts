import { isDeepStrictEqual } from 'node:util';
import type { QueueSettings } from '#protocol';
import { Failure } from '../failure.ts';
import { SETTING_NAMES, type SettingName, SETTINGS } from './settings.table.ts';

/** Each option's uses, as `name=value` words. */
export type SettingOptions = Partial<Record<SettingName, string[]>>;

const plain = (name: string): string => name.toLowerCase().replace(/[-_\s]/g, '');

function readWord(word: string): [SettingName, unknown] {
  const [, typedName, typed = ''] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
  if (!typedName)
    throw new Failure('badInput', `"${word}" is not name=value. Put quotes around a value with spaces.`);
  const name = SETTING_NAMES.find((each) => plain(each) === plain(typedName));
  if (!name) {
    const similar = SETTING_NAMES.filter((each) => plain(each).includes(plain(typedName)));
    const advice = similar.length > 0 ? `Did you mean ${similar.join(' or ')}?` : '--help lists them.';
    throw new Failure('badInput', `There is no setting "${typedName}". ${advice}`);
  }
  try {
    return [name, SETTINGS[name][0].read(typed)];
  } catch (error) {
    throw new Failure('badInput', `${name} ${(error as Error).message}.`);
  }
}

export function readSettings(words: string[], options: SettingOptions = {}): Partial<QueueSettings> {
  const settings: Record<string, unknown> = {};
  for (const word of [...words, ...SETTING_NAMES.flatMap((name) => options[name] ?? [])]) {
    const [name, value] = readWord(word);
    if (name in settings && !isDeepStrictEqual(settings[name], value)) {
      const advice = Array.isArray(value) ? ' Separate the items of a list with commas.' : '';
      throw new Failure('badInput', `${name} is given twice, with different values.${advice}`);
    }
    settings[name] = value;
  }
  return settings;
}
