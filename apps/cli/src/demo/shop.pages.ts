export const RECORDS = [
  { name: 'Amber', note: 'Translucent, in a gatefold', price: 32, color: '#f0a23b', sky: '#7a2e3b' },
  { name: 'Tide', note: 'Sea-green marble, numbered', price: 36, color: '#4cc3ae', sky: '#17405c' },
  { name: 'Dusk', note: 'Violet, with a poster', price: 34, color: '#b79bf5', sky: '#33265e' },
] as const;

type Pressing = (typeof RECORDS)[number];

const STYLE = `
:root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif;
  --paper: light-dark(#faf6ef, #17151c); --card: light-dark(#fff, #221f2a);
  --ink: light-dark(#221d2b, #f3efe8); --soft: light-dark(#625b6b, #b3acbd) }
body { max-width: 62rem; margin: auto; padding: 1.5rem; background: var(--paper); color: var(--ink) }
header { display: flex; flex-wrap: wrap; gap: .25rem 1rem; justify-content: space-between }
header b { letter-spacing: .14em; text-transform: uppercase }
h1 { margin: 3rem 0 .5rem; font: 600 clamp(2rem, 6vw, 3.25rem)/1.1 Georgia, serif }
h2 { margin: 1rem 0 0; font-size: 1.2rem }
p, header span, footer { color: var(--soft) }
p { margin: 0 0 1.25rem }
ul { display: grid; grid-template-columns: repeat(auto-fit, minmax(15rem, 1fr)); gap: 1.25rem; margin: 2rem 0; padding: 0 }
li { display: grid; grid-template-rows: auto auto 1fr auto; padding: 1.25rem; border-radius: 1rem; background: var(--card); box-shadow: 0 2px 14px #0001 }
button, a { display: block; box-sizing: border-box; width: 100%; padding: .75rem; border: 0; border-radius: .6rem; cursor: pointer;
  background: var(--ink); color: var(--paper); font: inherit; font-weight: 600; text-align: center; text-decoration: none }
button:hover, a:hover { opacity: .85 }
section { max-width: 26rem; margin: 0 auto 3rem; text-align: center }
section svg { margin: 1rem 0 }
footer { font-size: .875rem; text-align: center }`;

function page(title: string, content: string): string {
  return `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1"><link rel="icon" href="data:,">
<title>${title} · Night Shift Records</title><style>${STYLE}</style>
<header><b>Night Shift Records</b><span>A demo shop behind Fairline</span></header>
<main>${content}</main>
<footer>Nothing here is for sale, and the other customers are simulated.</footer></html>`;
}

function sleeve({ color, sky }: Pressing): string {
  const grooves = [62, 52, 42].map((r) => `<circle cx="150" cy="80" r="${r}" fill="none" stroke="#0003"/>`);
  return `<svg viewBox="0 0 226 160" aria-hidden="true">
<circle cx="150" cy="80" r="74" fill="${color}"/>${grooves.join('')}<circle cx="150" cy="80" r="24" fill="#221d2b"/>
<rect width="160" height="160" rx="4" fill="${sky}"/><circle cx="80" cy="84" r="40" fill="${color}"/>
<path d="M0 118q40-28 80-6t80-8v52q0 4-4 4H4q-4 0-4-4z" fill="#14111b"/>
<text x="80" y="144" fill="#fff" font-size="10" letter-spacing="3" text-anchor="middle">MOONRISE</text></svg>`;
}

export function shelfPage(sold: number): string {
  const cards = RECORDS.map(
    (record, index) => `<li>${sleeve(record)}<h2>${record.name}</h2><p>${record.note}</p>
<form method="post" action="/buy/${index}"><button>Buy ${record.name} for $${record.price}</button></form></li>`,
  );
  return page(
    'You are in',
    `<h1>You are in.</h1><p>Moonrise, the first pressing: <span data-sold>${sold}</span> sold so far.
Buying ends your visit and lets the next person in.</p><ul>${cards.join('')}</ul>`,
  );
}

export function noticePage(title: string, text: string, picture = ''): string {
  return page(
    title,
    `<section><h1>${title}</h1>${picture}<p>${text}</p><a href="/">Back to the shop</a></section>`,
  );
}

export function thanksPage(record: Pressing): string {
  const text =
    'Your visit is over, and the next person in line has your slot. To come back, you queue again.';
  return noticePage(`${record.name} is yours.`, text, sleeve(record));
}
