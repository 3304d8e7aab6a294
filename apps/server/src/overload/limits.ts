import type { Environment } from '../config/environment.ts';

const DEFAULT_CONNECTIONS = 50_000;
/** For Redis's nodes, pages' files and Node's own. */
const RESERVED_FILES = 256;
/** The rest is for REST, which a client without a socket falls back on. */
const SOCKETS_SHARE = 0.75;

/** Of one process. */
export interface Limits {
  /** Sockets included. */
  connections: number;
  sockets: number;
  slowClientMs: number;
  stopDelayMs: number;
}

/** Node has already raised the soft limit as far as it may. */
export function openFileLimit(): number {
  // A report otherwise looks up the name of every connection's peer.
  Object.assign(process.report, { excludeNetwork: true });
  const report = process.report.getReport() as {
    userLimits?: { open_files: { soft: number | 'unlimited' } };
  };
  const soft = report.userLimits?.open_files.soft;
  return typeof soft === 'number' ? soft : Infinity;
}

/** Throws for a limit that the process could not keep to. */
export function limitsOf(env: Environment, fileLimit: number): Limits {
  const room = fileLimit - Math.min(RESERVED_FILES, Math.ceil(fileLimit / 2));
  const wanted = Math.max(DEFAULT_CONNECTIONS, Math.ceil((env.FAIRLINE_MAX_SOCKETS ?? 0) / SOCKETS_SHARE));
  const connections = env.FAIRLINE_MAX_CONNECTIONS ?? Math.min(wanted, room);
  const sockets = env.FAIRLINE_MAX_SOCKETS ?? Math.floor(connections * SOCKETS_SHARE);
  if (connections > room) {
    throw new Error(
      `FAIRLINE_MAX_CONNECTIONS can be at most ${room} while the process may open ${fileLimit} files. Lower it, or raise \`ulimit -n\`.`,
    );
  }
  if (sockets >= connections) {
    throw new Error(
      `FAIRLINE_MAX_SOCKETS must be below the ${connections} connections that FAIRLINE_MAX_CONNECTIONS and \`ulimit -n\` allow, to leave some for requests.`,
    );
  }
  return {
    connections,
    sockets,
    slowClientMs: env.FAIRLINE_SLOW_CLIENT_SECONDS * 1000,
    stopDelayMs: env.FAIRLINE_STOP_DELAY_SECONDS * 1000,
  };
}
