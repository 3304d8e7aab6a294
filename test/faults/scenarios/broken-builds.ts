import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startSingle } from '../../support/redis-topologies.ts';
import { PROJECT_ROOT } from '../../support/replica.ts';
import type { Rule } from '../checker.ts';
import type { BrokenBuild } from '../scenario.ts';
import { rewindingFailover } from './replication.scenarios.ts';

type Edit = [file: string, from: string, to: string];

/** These need no fault: the load alone must show them. */
function withEdit(name: string, breaks: Rule, [file, from, to]: Edit): BrokenBuild {
  const source = readFileSync(join(PROJECT_ROOT, 'libs/queue/lua', file), 'utf8');
  assert.ok(source.includes(from), `${file} no longer holds "${from}"`);
  return {
    name,
    breaks,
    build: { lua: { [file]: source.replace(from, to) } },
    startRedis: startSingle,
    strike: () => Promise.resolve(`${file} edited`),
  };
}

export const noReplicaAcks: BrokenBuild = {
  ...rewindingFailover,
  name: 'FAIRLINE_REPLICA_ACKS=0, and a failover that rewinds',
  build: { env: { FAIRLINE_REPLICA_ACKS: '0' } },
  breaks: 'kept',
};

export const forgetfulJoin = withEdit('A join ignores its key', 'once', [
  'join.lua',
  'visitor and latest[visitor]',
  'false',
]);

export const BROKEN_BUILDS = [
  noReplicaAcks,
  forgetfulJoin,
  withEdit('Drains and bulk joins ignore their keys', 'once', [
    'lib/operation.lua',
    'if not operation then return end',
    'if true then return end',
  ]),
  withEdit('Stamps follow a clock that steps back', 'order', [
    'lib/stamp.lua',
    'math.max(lastStamp + 1, now * 1024)',
    '(now - now % 200 * 2) * 1024 + (lastStamp + 1) % 1024',
  ]),
  withEdit('One too many is admitted', 'capacity', [
    'lib/admission.lua',
    'queue.rules.capacity - redis',
    'queue.rules.capacity + 1 - redis',
  ]),
  withEdit('A finished visit is counted twice', 'exact', [
    'lib/transitions.lua',
    'tally[state] + 1',
    "tally[state] + (state == 'finished' and 2 or 1)",
  ]),
  withEdit('The feed tells a leave as no move', 'pushed', [
    'lib/writes.lua',
    'waits and 1 or -1',
    'waits and 1 or 0',
  ]),
  withEdit('A drain crashes', 'errors', [
    'drain.lua',
    'if reused then',
    'assert(args.count ~= 3)\n  if reused then',
  ]),
  withEdit('A read blocks Redis', 'bounded', [
    'read.lua',
    'return { rows',
    'while nowMs() < queue.now + 15 do end\n  return { rows',
  ]),
];
