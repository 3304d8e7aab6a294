import type { RedisConnection } from '../connection/redis-connection.ts';
import type { Rows } from './script-types.ts';

/** A script's work on one queue. */
export interface Job {
  keys: readonly string[];
  revision: string;
  args: string;
}

/** As lua/lib/queue.lua gives it: null for a stale revision, and a message for a fault. */
export type JobReply = [now: number, presence: number, result: string, rows?: Rows] | string | null;

interface Call {
  keys: string[];
  args: string[];
  size: number;
  replies: Promise<JobReply[]>;
}

/** The scripts whose work follows the size of their arguments, so that a call's can be bounded. */
const SHAREABLE = new Set(['join', 'read', 'act', 'see']);
/** About a millisecond of Redis's time. */
const MAX_CALL_SIZE = 2500;
const JOB_SIZE = 80;

/** Lets small jobs that begin together share one call, which spares each of them a call's fixed cost. */
export class JobCalls {
  private readonly connection: RedisConnection;
  private readonly filling = new Map<string, Call>();

  constructor(connection: RedisConnection) {
    this.connection = connection;
  }

  async send(script: string, { keys, revision, args }: Job): Promise<JobReply> {
    const size = JOB_SIZE + args.length;
    const isShared = size < MAX_CALL_SIZE / 4 && SHAREABLE.has(script) && !this.connection.isCluster;
    if (!isShared) return (await this.call(script, keys, [String(keys.length), revision, args]))[0] ?? null;
    const call = this.callWithRoom(script, size);
    const place = call.args.length / 3;
    call.keys.push(...keys);
    call.args.push(String(keys.length), revision, args);
    call.size += size;
    return (await call.replies)[place] ?? null;
  }

  private callWithRoom(script: string, size: number): Call {
    const open = this.filling.get(script);
    if (open && open.size + size <= MAX_CALL_SIZE) return open;
    const replies = Promise.resolve().then(() => {
      if (this.filling.get(script) === call) this.filling.delete(script);
      return this.call(script, call.keys, call.args);
    });
    const call: Call = { keys: [], args: [], size: 0, replies };
    this.filling.set(script, call);
    return call;
  }

  private call(script: string, keys: readonly string[], args: string[]): Promise<JobReply[]> {
    return this.connection.script(script, keys, ...args) as Promise<JobReply[]>;
  }
}
