import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { send } from '../support/api.ts';
import { freePort, startProcess, tempFolder } from '../support/processes.ts';
import { program } from '../support/programs.ts';
import { until } from '../support/wait.ts';

export interface Balancer {
  url: string;
  stop: () => Promise<void>;
}

/** nginx, taking the replicas in turn for each request and passing over one that refuses the connection. */
export async function startBalancer(ports: number[]): Promise<Balancer> {
  const { path, env } = await program('nginx');
  const folder = tempFolder();
  const port = await freePort();
  const file = join(folder.path, 'nginx.conf');
  const buffers = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  );
  writeFileSync(
    file,
    `daemon off; master_process off; pid nginx.pid; error_log stderr crit;
    events { worker_connections 16384; }
    http {
      access_log off; ${buffers.join(' ')}
      map $http_upgrade $connection_upgrade { default upgrade; '' ''; }
      upstream fairline { ${ports.map((each) => `server 127.0.0.1:${each} max_fails=0;`).join(' ')} keepalive 64; }
      server {
        listen 127.0.0.1:${port} backlog=4096;
        location / {
          proxy_pass http://fairline;
          proxy_http_version 1.1;
          proxy_set_header Upgrade $http_upgrade;
          proxy_set_header Connection $connection_upgrade;
        }
      }
    }`,
  );
  const nginx = startProcess(path, ['-p', folder.path, '-e', 'stderr', '-c', file], { env });
  const url = `http://127.0.0.1:${port}`;
  await until(() => send('GET', `${url}/healthz`)).catch((cause: unknown) => {
    throw new Error(`nginx did not start: ${nginx.output()}`, { cause });
  });
  return { url, stop: () => nginx.kill().then(folder.remove) };
}
