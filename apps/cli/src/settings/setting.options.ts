import { type Command, Option } from 'commander';
import { SWITCH } from './setting.readers.ts';
import { SETTING_NAMES, type SettingName, SETTINGS } from './settings.table.ts';

function optionFor(name: SettingName, flag: string): Option {
  const [reader, help] = SETTINGS[name];
  const isSwitch = reader === SWITCH;
  const option = new Option(`--${flag} ${isSwitch ? `[${reader.form}]` : `<${reader.form}>`}`, help);
  if (isSwitch) option.preset('on');
  return option.helpGroup('Settings:').argParser((typed, earlier: string[] = []) =>
    // A switch with no value of its own is handed the next word.
    isSwitch && typed.includes('=') ? [...earlier, `${name}=on`, typed] : [...earlier, `${name}=${typed}`],
  );
}

/** Lets a command take every setting, as a `name=value` word and as an option. */
export function takingSettings(command: Command): Command {
  command.argument('[settings...]', 'name=value, such as capacity=100; or use the options');
  for (const name of SETTING_NAMES) {
    const flag = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    command.addOption(optionFor(name, flag));
    if (flag !== name) command.addOption(optionFor(name, name).hideHelp());
  }
  return command;
}
