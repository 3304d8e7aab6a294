import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { send } from '../support/api.ts';
import { startProcess, tempFolder } from '../support/processes.ts';
import { program } from '../support/programs.ts';
import { PROJECT_ROOT } from '../support/replica.ts';
import { until } from '../support/wait.ts';

export const PROXIES = ['nginx', 'caddy'] as const;
export type ProxyName = (typeof PROXIES)[number];

export interface ProxyOptions {
  port: number;
  sitePort: number;
  fairlinePort: number;
  outage?: 'closed' | 'open';
}

const NGINX_TEMP = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
  (kind) => `${kind}_temp_path temp;`,
);

/** How each runs a shipped file on loopback, as one process that writes only in its own folder. */
const SETUPS = {
  nginx: {
    file: 'nginx.conf',
    listen: (port: number) => ({ 'listen 80;': `listen 127.0.0.1:${port};` }),
    main: `daemon off; master_process off; pid pid; error_log stderr warn; events {}
      http { access_log off; types { text/html html; } ${NGINX_TEMP.join(' ')} include shipped; }`,
    args: (folder: string) => ['-e', 'stderr', '-p', folder, '-c', 'main'],
  },
  caddy: {
    file: 'Caddyfile',
    listen: (port: number) => ({ 'shop.example {': `http://127.0.0.1:${port} {` }),
    main: '{\n admin off\n auto_https off\n default_bind 127.0.0.1\n}\nimport shipped\n',
    args: () => ['run', '--adapter', 'caddyfile', '--config', 'main'],
  },
};

/** Runs a file of docs/proxies, with nothing changed but its addresses and its choice for an outage. */
export async function startProxy(
  name: ProxyName,
  { port, sitePort, fairlinePort, outage }: ProxyOptions,
): Promise<{ url: string; stop: () => Promise<void> }> {
  const { file, listen, main, args } = SETUPS[name];
  const changes = {
    ...listen(port),
    '127.0.0.1:8080': `127.0.0.1:${sitePort}`,
    '127.0.0.1:3000': `127.0.0.1:${fairlinePort}`,
    ...(outage && { 'fairline_outage closed': `fairline_outage ${outage}` }),
  };
  let shipped = readFileSync(join(PROJECT_ROOT, 'docs/proxies', file), 'utf8');
  for (const [from, to] of Object.entries(changes)) {
    if (!shipped.includes(from)) throw new Error(`${file} has no "${from}" to replace`);
    shipped = shipped.replaceAll(from, to);
  }

  const { path, env } = await program(name);
  const folder = tempFolder();
  writeFileSync(join(folder.path, 'shipped'), shipped);
  writeFileSync(join(folder.path, 'main'), main);
  const proxy = startProcess(path, args(folder.path), {
    cwd: folder.path,
    env: { ...env, XDG_CONFIG_HOME: folder.path, XDG_DATA_HOME: folder.path },
  });
  const url = `http://127.0.0.1:${port}`;
  await until(() => send('GET', `${url}/_fairline/`)).catch((cause: unknown) => {
    throw new Error(`${name} did not start:\n${proxy.output()}`, { cause });
  });
  return {
    url,
    async stop() {
      await proxy.kill();
      folder.remove();
    },
  };
}
