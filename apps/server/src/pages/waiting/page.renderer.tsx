import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { renderToString } from 'preact-render-to-string';
import { addressOf, describe, type PageState, STATE_ELEMENT_ID, WaitingPage } from '#waiting-page';
import type { Branding } from '../branding.ts';
import { PageFiles } from '../page.files.ts';

@Injectable()
export class PageRenderer {
  constructor(private readonly files: PageFiles) {}

  send(reply: FastifyReply, state: PageState, { style, policy }: Branding): FastifyReply {
    const { file, css = [] } = this.files.entry('src/waiting/main.ts');
    const screen = describe(state);
    // With no "<" in it, nothing in the state can end its element.
    const json = JSON.stringify(state).replaceAll('<', '\\u003c');
    const html = renderToString(
      <html lang={state.language}>
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>{screen.tabTitle}</title>
          {/* A refresh that names no address would, on a page with a fragment, only scroll. */}
          {state.refreshSeconds && (
            <noscript>
              <meta http-equiv="refresh" content={`${state.refreshSeconds}; url=${addressOf(state, '')}`} />
            </noscript>
          )}
          <link rel="icon" href={this.files.entry('src/icon.svg').file} />
          {css.map((href) => (
            <link rel="stylesheet" href={href} />
          ))}
          {style && <style dangerouslySetInnerHTML={{ __html: style }} />}
          <script type="application/json" id={STATE_ELEMENT_ID} dangerouslySetInnerHTML={{ __html: json }} />
          <script type="module" src={file} />
        </head>
        <body>
          <WaitingPage state={state} screen={screen} />
        </body>
      </html>,
    );
    return reply
      .headers({
        'content-type': 'text/html; charset=utf-8',
        'content-security-policy': policy,
        'referrer-policy': 'no-referrer',
        'x-content-type-options': 'nosniff',
        'x-robots-tag': 'noindex',
      })
      .send(`<!doctype html>${html}`);
  }
}
