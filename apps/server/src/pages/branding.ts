import { hash } from 'node:crypto';
import type { QueueConfig } from '#queue';
import { accentStyle } from '#waiting-page';

/** A queue's look, as its pages need it. */
export interface Branding {
  /** For an inline style element, which `policy` allows by its hash. */
  style: string;
  policy: string;
  logo?: { type: string; bytes: Buffer; version: string };
}

/** It has no form-action: browsers apply that to redirects too, and a site may send an admitted visitor anywhere. */
const POLICY =
  "default-src 'none'; script-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'; style-src 'self'";
const PLAIN: Branding = { style: '', policy: POLICY };

const known = new WeakMap<QueueConfig, Branding>();

function brand({ settings: { color, logo } }: QueueConfig): Branding {
  const branding = { ...PLAIN };
  if (color) {
    branding.style = accentStyle(color);
    branding.policy += ` 'sha256-${hash('sha256', branding.style, 'base64')}'`;
  }
  if (logo) {
    const [, type = '', , data = ''] = logo.split(/[:;,]/);
    branding.logo = { type, bytes: Buffer.from(data, 'base64'), version: hash('sha256', logo).slice(0, 12) };
  }
  return branding;
}

export function brandingOf(config: QueueConfig | undefined): Branding {
  if (!config) return PLAIN;
  let branding = known.get(config);
  if (!branding) known.set(config, (branding = brand(config)));
  return branding;
}
