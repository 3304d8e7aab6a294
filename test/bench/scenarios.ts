import { bare, baseline, commandStarts, fairline } from './round.ts';
import type { Part, Scenario, Threshold } from './scenario.ts';
import { dashboardPolls, lists, lookUps } from './workloads/admin.workload.ts';
import { drains, leaves } from './workloads/exit.workload.ts';
import { gateChecks } from './workloads/gate.workload.ts';
import { bulkJoins, invitedJoins, joins, keyedJoins } from './workloads/join.workload.ts';
import { pageLoads } from './workloads/page.workload.ts';
import { admittedReads, reads } from './workloads/read.workload.ts';

function rate(title: string, must: number, goal: number): Threshold {
  return { title, figure: 'perSecond', against: 'baseline', must, goal };
}

function redisCpu(title: string, must: number, goal: number): Threshold {
  return { title, figure: 'redisCpuUs', against: 'baseline', must, goal };
}

/** Joins come last, since they leave places in the line that the others would not know. */
const ONE_QUEUE: Scenario[] = [
  {
    name: 'read',
    title: 'Read, waiting',
    entries: [...fairline(reads), baseline(reads), bare('GET')],
    thresholds: [rate('Rank reads a second', 2, 2.7), redisCpu('Redis CPU a read', 1 / 2, 1 / 6)],
  },
  { name: 'page', title: 'Waiting page', entries: fairline(pageLoads) },
  { name: 'list', title: 'List, pages of 100', entries: fairline(lists) },
  { name: 'look-up', title: 'Look-up by number or alias', entries: fairline(lookUps) },
  { name: 'dashboard', title: 'Dashboard data', entries: fairline(dashboardPolls) },
  { name: 'cli', title: '`fairline status`, start to exit', entries: commandStarts },
  {
    name: 'read-admitted',
    title: 'Read, admitted, with a pass',
    entries: fairline(admittedReads),
    baselineIn: 'read',
  },
  {
    name: 'gate',
    title: 'Gate check',
    entries: [...fairline(gateChecks), bare('GET')],
    // The gate asks Redis about a visit again within 5 s. A shorter round would hold more than its share of that.
    stretch: 2.5,
    thresholds: [{ ...rate('Gate checks a second', 0.75, 0.9), against: 'bare node:http' }],
  },
  { name: 'leave', title: 'Leave', entries: fairline(leaves) },
  { name: 'drain', title: 'Drain, tickets, 100 a request', entries: fairline(drains) },
  {
    name: 'join',
    title: 'Join',
    entries: [...fairline(joins), baseline(joins), bare('POST')],
    thresholds: [rate('Joins a second', 2, 3), redisCpu('Redis CPU a join', 2 / 3, 1 / 4)],
  },
  { name: 'join-key', title: 'Join with a key', entries: fairline(keyedJoins), baselineIn: 'join' },
  { name: 'join-invite', title: 'Join with an invite', entries: fairline(invitedJoins), baselineIn: 'join' },
  {
    name: 'bulk-join',
    title: 'Bulk join, tickets, 1,000 a request',
    entries: [...fairline(bulkJoins), baseline(joins)],
    thresholds: [rate('Tickets a second in bulk joins', 5, 10)],
  },
];

export const PARTS: Part[] = [
  { title: 'One queue', queues: 1, scenarios: ONE_QUEUE, million: true },
  {
    title: '1,000 queues',
    queues: 1_000,
    scenarios: [
      {
        name: 'read-queues',
        title: 'Read, over 1,000 queues',
        entries: [...fairline(reads), baseline(reads)],
      },
      {
        name: 'join-queues',
        title: 'Join, over 1,000 queues',
        entries: [...fairline(joins), baseline(joins)],
      },
    ],
  },
  {
    title: 'Every write synced to disk',
    queues: 1,
    fsync: true,
    scenarios: [
      {
        name: 'join-fsync',
        title: 'Join, every write synced',
        entries: [...fairline(joins, ['shallow']), baseline(joins)],
        thresholds: [rate('Joins a second, every write synced', 2.5, 4)],
      },
    ],
  },
];
