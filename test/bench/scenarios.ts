import { bare, baseline, fairline, type Scenario } from './scenario.ts';
import { constantReplies } from './workloads/constant.workload.ts';
import { gateChecks } from './workloads/gate.workload.ts';
import { joins } from './workloads/join.workload.ts';
import { reads } from './workloads/read.workload.ts';

const join = joins(1_000);
const read = reads(10_000);

export const SCENARIOS: Scenario[] = [
  {
    name: 'join',
    entries: [fairline(join), baseline(join), bare(constantReplies('POST'))],
    thresholds: [
      { figure: 'perSecond', against: 'baseline', must: 2, goal: 3 },
      { figure: 'redisCpuUs', against: 'baseline', must: 2 / 3, goal: 1 / 4 },
    ],
  },
  {
    name: 'read',
    entries: [fairline(read), baseline(read), bare(constantReplies('GET'))],
    thresholds: [
      { figure: 'perSecond', against: 'baseline', must: 2, goal: 2.7 },
      { figure: 'redisCpuUs', against: 'baseline', must: 1 / 2, goal: 1 / 6 },
    ],
  },
  {
    name: 'gate',
    entries: [fairline(gateChecks(10_000)), bare(constantReplies('GET'))],
    thresholds: [{ figure: 'perSecond', against: 'bare node:http', must: 0.75, goal: 0.9 }],
  },
  {
    name: 'join-fsync',
    fsync: true,
    entries: [fairline(join), baseline(join)],
    thresholds: [{ figure: 'perSecond', against: 'baseline', must: 2.5, goal: 4 }],
  },
];
