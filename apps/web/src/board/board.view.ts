import type { Board, BoardEntry } from '#protocol';

const part = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const fill = (template = '', value: string): string => template.replace('{}', () => value);

let newestCall: string | undefined;

function entryElement(tag: 'div' | 'li', { number, alias, desk }: BoardEntry): HTMLElement {
  const entry = document.createElement(tag);
  entry.className = 'entry';
  // A number's format is the operator's choice, so the style sheet fits its size to its length.
  entry.style.setProperty('--length', String(number.length));
  // A desk named "Pharmacy" needs no word before it, and one named "2" or "B3" does.
  const place = desk && /^[A-Z]?-?\d*$/i.test(desk) ? fill(part('newest').dataset.desk, desk) : desk;
  for (const [className, textContent] of Object.entries({ number, alias, desk: place })) {
    if (textContent)
      entry.append(Object.assign(document.createElement('bdi'), { className, textContent }), ' ');
  }
  return entry;
}

export function showBoard({ title, message, color, waiting, called, next }: Board): void {
  document.title = part('title').textContent = title;
  document.body.style.setProperty('--brand', color);
  part('message').textContent = message;
  part('waiting').textContent = fill(
    part('waiting').dataset.text,
    waiting.toLocaleString(document.documentElement.lang),
  );

  const [newest, ...earlier] = called;
  // A new element flashes and is read out, so only a new call, or a recall, gets one.
  if (JSON.stringify(newest) !== newestCall) {
    newestCall = JSON.stringify(newest);
    part('newest').replaceChildren(...(newest ? [entryElement('div', newest)] : []));
  }
  part('earlier').replaceChildren(...earlier.map((entry) => entryElement('li', entry)));
  part('next').replaceChildren(...next.map((entry) => entryElement('li', entry)));
}
