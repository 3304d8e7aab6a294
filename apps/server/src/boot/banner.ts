import { isIPv6 } from 'node:net';

export const DEMO_QUEUE = 'demo';

export interface BannerFacts {
  host: string;
  port: number;
  /** Unset when the token comes from the environment. */
  adminTokenFile: string | undefined;
  /** Whether this start made the demo queue; on any other it may be missing. */
  madeDemo: boolean;
}

const REACHABLE_HOST = new Map([
  ['0.0.0.0', '127.0.0.1'],
  ['::', '::1'],
]);

/** How this machine reaches a server that listens on `host`. */
export function localOrigin(host: string, port: number): string {
  const reachable = REACHABLE_HOST.get(host) ?? host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

/** What to open, and shell lines that work as pasted. It says where the admin token is, never what it is. */
export function banner({ host, port, adminTokenFile, madeDemo }: BannerFacts): string {
  const origin = localOrigin(host, port);
  const url = (path: string): string => shellWord(origin + path);
  const token = adminTokenFile ? `$(cat ${shellWord(adminTokenFile)})` : '$FAIRLINE_ADMIN_TOKEN';
  const admin = `-H "Authorization: Bearer ${token}"`;
  const queue = `/v1/queues/${DEMO_QUEUE}`;
  const adminQueue = `/v1/admin/queues/${DEMO_QUEUE}`;
  const steps = [
    ...(madeDemo ? [] : [`curl -s -X PUT ${admin} -d '{}' ${url(adminQueue)}; echo`]),
    `TOKEN=$(curl -s -X POST ${url(`${queue}/tickets`)} | sed 's/.*"token":"\\([^"]*\\)".*/\\1/')`,
    `curl -s -H "Authorization: Bearer $TOKEN" ${url(`${queue}/ticket`)}; echo`,
    `curl -s ${admin} -d '{"count":1}' ${url(`${adminQueue}/drain`)}; echo`,
  ];
  return `
Fairline is listening on ${origin}

  Waiting page    ${origin}/q/${DEMO_QUEUE}
  Dashboard       ${origin}/admin
  API reference   ${origin}/docs
  Admin token     in ${adminTokenFile ?? 'FAIRLINE_ADMIN_TOKEN'}

${madeDemo ? 'Join' : 'Create a queue unless it exists, join'}, read your rank, and admit the first in line:

${steps.map((step) => `  ${step}`).join('\n')}

`;
}

function shellWord(text: string): string {
  return /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
