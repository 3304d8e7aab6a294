import type { JSX } from 'preact';
import type { Language } from '#waiting-page';
import type { BuiltEntry } from '../page.files.ts';
import { BOARD_TEXTS } from './board.texts.ts';

export interface BoardPageProps {
  queue: string;
  title: string;
  language: Language;
  script: BuiltEntry;
  icon: BuiltEntry;
}

/** The frame and its words, which apps/web/src/board fills. Addresses are relative, to work under any prefix. */
export function boardPage({ queue, title, language, script, icon }: BoardPageProps): JSX.Element {
  const texts = BOARD_TEXTS[language];
  return (
    <html lang={language}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <link rel="icon" href={`../${icon.file}`} />
        {script.css?.map((href) => (
          <link rel="stylesheet" href={`../${href}`} />
        ))}
        <script type="module" src={`../${script.file}`} />
      </head>
      <body>
        <main data-source={`../../v1/queues/${queue}/board`} data-connection="starting">
          <header>
            <h1 id="title" dir="auto">
              {title}
            </h1>
            <p id="waiting" data-text={texts.waiting} />
          </header>
          <div role="alert">
            <p class="stale">{texts.stale}</p>
            <p class="off">{texts.off}</p>
            <noscript>
              <p>{texts.noScript}</p>
            </noscript>
          </div>
          <section class="called">
            <h2>{texts.called}</h2>
            <div id="newest" role="status" data-desk={texts.desk} />
            <p class="nobody">{texts.nobodyCalled}</p>
            <ol id="earlier" />
          </section>
          <section class="next">
            <h2>{texts.next}</h2>
            <ol id="next" />
            <p class="nobody">{texts.nobodyNext}</p>
          </section>
          <p id="message" dir="auto" />
        </main>
      </body>
    </html>
  );
}
