import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import { type SettingName, SETTINGS } from './settings.table.ts';

interface Props {
  name: SettingName;
  text: string;
  changed: boolean;
  onEdit: (text: string) => void;
}

function Control({ name, text, onEdit, id }: Props & { id: string }): JSX.Element {
  const [, { control, placeholder }, hint] = SETTINGS[name];
  const named = { id, name, 'aria-describedby': hint && `${id}-hint` };
  const typed = {
    ...named,
    value: text,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => onEdit(currentTarget.value),
  };
  const readImage = (file?: File): void => {
    const reader = new FileReader();
    reader.onload = () => onEdit(reader.result as string);
    if (file) reader.readAsDataURL(file);
  };
  switch (control) {
    case 'text':
      return <input {...typed} placeholder={placeholder} autocapitalize="off" />;
    case 'number':
      return <input {...typed} placeholder={placeholder} inputMode="numeric" />;
    case 'lines':
      return <textarea {...typed} placeholder={placeholder} autocapitalize="off" rows={2} />;
    case 'flag':
      return (
        <input
          {...named}
          type="checkbox"
          checked={text === 'true'}
          onChange={({ currentTarget }) => onEdit(String(currentTarget.checked))}
        />
      );
    case 'time':
    case 'image':
      return (
        <div class="row">
          {control === 'time' ? (
            <input {...typed} type="datetime-local" step={text.length > 16 ? 1 : 60} />
          ) : (
            <input
              {...named}
              key={text === ''}
              type="file"
              accept=".png,.jpg,.jpeg,.webp,.svg"
              onChange={({ currentTarget }) => readImage(currentTarget.files?.[0])}
            />
          )}
          {text && control === 'image' && <img class="logo" src={text} alt="The logo" />}
          {text && (
            <button type="button" onClick={() => onEdit('')}>
              Remove
            </button>
          )}
        </div>
      );
    default:
      return (
        <select {...typed}>
          {Object.entries(control).map(([value, label]) => (
            <option value={value}>{label}</option>
          ))}
        </select>
      );
  }
}

export function SettingField(props: Props): JSX.Element {
  const id = useId();
  const [label, , hint] = SETTINGS[props.name];
  return (
    <div class={props.changed ? 'field changed' : 'field'}>
      <label for={id} title={props.name}>
        {label}
      </label>
      <Control {...props} id={id} />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}
