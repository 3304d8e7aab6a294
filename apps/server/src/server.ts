import type { ServerConfig } from './config/server-config.ts';

export interface RunningServer {
  port: number;
  /** Creates a queue with default settings unless it exists. */
  ensureQueue(name: string): Promise<void>;
  /** Finishes what is in flight, closes sockets, then lets go of Redis. */
  close(): Promise<void>;
}

export declare function startServer(config: ServerConfig): Promise<RunningServer>;
