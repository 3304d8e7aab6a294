import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Queue } from '#protocol';
import { Choice } from '../controls/choice.view.tsx';
import { Copyable } from '../controls/copyable.view.tsx';
import { queueLink } from '../route.hook.ts';
import { isProxy, SITE_KINDS, type SiteKind, snippetFor } from './snippets.ts';

export function ConnectView({ queue: { name, settings, admission } }: { queue: Queue }): JSX.Element {
  const [kind, setKind] = useState<SiteKind>('express');
  const fairlineUrl = new URL('.', location.href).href.slice(0, -1);
  const origins = <a href={queueLink(name, 'settings')}>allowed origins</a>;
  return (
    <section class="card stack">
      <h2>Put a site behind this queue</h2>
      <Choice label="The site runs on" options={SITE_KINDS} value={kind} onChoose={setKind} />
      {isProxy(kind) ? (
        <ol>
          <li>
            Start Fairline with <code>FAIRLINE_PUBLIC_URL=https://shop.example/_fairline</code>, with your own
            scheme and host name.
          </li>
          <li>
            In this file, put in your host name, the site’s address (<code>127.0.0.1:8080</code>) and
            Fairline’s (<code>127.0.0.1:3000</code>), and reload the proxy.
          </li>
          <li>
            If the proxy is on another machine, name its address in <code>FAIRLINE_TRUST_PROXY</code>.
          </li>
        </ol>
      ) : (
        <ol>
          <li>
            Add the site to the queue’s {origins} (now {settings.allowedOrigins.join(', ') || 'none'}), or
            visitors cannot be sent back to it.
          </li>
          <li>
            Install the <code>fairline</code> package in the site, and add these lines before its routes. The
            site and its visitors must be able to reach <code>url</code>.
          </li>
        </ol>
      )}
      <Copyable key={kind} label="Snippet" text={snippetFor(kind, name, fairlineUrl)} />
      {admission === 'manual' && (
        <p class="notice">
          Admission is manual. Set a rate or capacity, or nobody will reach the site until you call them.
        </p>
      )}
    </section>
  );
}
