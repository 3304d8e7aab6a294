import type { Flow, History, HistoryPoint, HistoryRange } from '#protocol';
import type { ScriptRunner } from '../scripts/script-runner.ts';
import { decodeSnapshot, flowBetween, NOTHING_YET, type Snapshot } from './snapshot.ts';

const RANGE_MS: Record<HistoryRange, number> = { hour: 3_600_000, day: 86_400_000 };
const MINUTE_MS = 60_000;
const ALL = 300;
/** The upkeep runs at each step's start. A snapshot later than this is of a change within the step. */
const UPKEEP_DELAY_MS = 2000;

interface Snapshots {
  stepMs: number;
  present: Snapshot;
  /** The totals as they stood at the start of the step that holds a time. */
  before: (atMs: number) => Snapshot;
}

/** Reads the snapshots that the upkeep stores, so every replica tells the same story. */
export class QueueHistory {
  private readonly runner: ScriptRunner;

  constructor(runner: ScriptRunner) {
    this.runner = runner;
  }

  /** The counts and lifetime totals now. */
  async present(queue: string): Promise<Snapshot> {
    return (await this.read(queue, 'hour', 1)).present;
  }

  /** The flow of the last minute. The step in which that minute began counts in proportion. */
  async perMinute(queue: string): Promise<Pick<Flow, 'joined' | 'admitted'>> {
    const { stepMs, present, before } = await this.read(queue, 'hour', 7);
    const steps = (present.atMs - MINUTE_MS) / stepMs;
    const [early, late] = [before(Math.floor(steps) * stepMs), before(Math.ceil(steps) * stepMs)];
    const since = (total: 'joined' | 'admitted'): number =>
      Math.round(present[total] - early[total] - (late[total] - early[total]) * (steps % 1));
    return { joined: since('joined'), admitted: since('admitted') };
  }

  async range(queue: string, range: HistoryRange): Promise<History> {
    const { stepMs, present, before } = await this.read(queue, range, ALL);
    const lastMs = Math.floor(present.atMs / stepMs) * stepMs;
    const first = before(lastMs + stepMs - RANGE_MS[range]);
    let from = first;
    const points = Array.from({ length: RANGE_MS[range] / stepMs }, (_, i): HistoryPoint => {
      const endMs = lastMs + (i + 2) * stepMs - RANGE_MS[range];
      const to = endMs > lastMs ? present : before(endMs);
      const flow = flowBetween(from, (from = to));
      const { waiting, inside, away } = to;
      return { at: new Date(Math.min(endMs, present.atMs)).toISOString(), waiting, inside, away, ...flow };
    });
    return { stepSeconds: stepMs / 1000, points, total: flowBetween(first, present) };
  }

  private async read(queue: string, range: HistoryRange, count: number): Promise<Snapshots> {
    const { stepMs, snapshots } = await this.runner.run('history', queue, () => ({ range, count }));
    const [present, ...stored] = snapshots.map(decodeSnapshot) as [Snapshot, ...Snapshot[]];
    const before = (atMs: number): Snapshot =>
      stored.find((snapshot) => snapshot.atMs < atMs + UPKEEP_DELAY_MS) ?? NOTHING_YET;
    return { stepMs, present, before };
  }
}
