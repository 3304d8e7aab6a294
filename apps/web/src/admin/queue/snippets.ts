import caddy from '../../../../../docs/proxies/Caddyfile?raw';
import nginx from '../../../../../docs/proxies/nginx.conf?raw';
import traefik from '../../../../../docs/proxies/traefik.yml?raw';

export const SITE_KINDS = {
  express: 'Express',
  fastify: 'Fastify',
  hono: 'Hono',
  nginx: 'nginx',
  caddy: 'Caddy',
  traefik: 'Traefik',
};
export type SiteKind = keyof typeof SITE_KINDS;

/** The manual's own files, which are written for a queue named "sale". */
const PROXIES = { nginx, caddy, traefik };
const ADAPTERS = {
  express: { make: 'expressGate', entry: 'express', use: 'app.use(gate);' },
  fastify: { make: 'fastifyGate', entry: 'fastify', use: "app.addHook('onRequest', gate);" },
  hono: { make: 'honoGate', entry: 'fetch', use: 'app.use(gate);' },
};

export function isProxy(kind: SiteKind): kind is keyof typeof PROXIES {
  return kind in PROXIES;
}

export function snippetFor(kind: SiteKind, queue: string, fairlineUrl: string): string {
  if (isProxy(kind)) return PROXIES[kind].replace(/(?<=\/v1\/gate\/|the queue ")sale\b/g, queue);
  const { make, entry, use } = ADAPTERS[kind];
  return `import { ${make} } from 'fairline/gate/${entry}';

const gate = ${make}({ url: '${fairlineUrl}', queue: '${queue}' });
${use}`;
}
