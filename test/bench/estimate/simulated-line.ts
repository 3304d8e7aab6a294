import { defaultSettings, type FlowSample, type QueueSettings } from '#protocol';
import type { Scenario } from './scenarios.ts';
import type { SeededRandom } from './seeded-random.ts';

const DESK_SIGMA = 0.5;

export interface Person {
  lane: string;
  givesUpAt: number;
  silent: boolean;
  outcome?: { admitted: boolean; at: number };
}

/** A queue that follows the rules of admission and knows nothing of the estimator. Times are in seconds. */
export class SimulatedLine {
  now = 0;
  settings: QueueSettings;
  readonly totals = { called: 0, setAside: 0, gaveUp: 0, returned: 0 };
  private readonly scenario: Scenario;
  private readonly random: SeededRandom;
  private readonly lanes: { name: string; people: Person[]; entered: number; nextArrival: number }[];
  private visitEnds: number[] = [];
  private tokens = 0;
  private nextDeskCall = 0;

  constructor(scenario: Scenario, random: SeededRandom) {
    this.scenario = scenario;
    this.random = random;
    this.settings = { ...defaultSettings('simulated'), ...scenario.settings };
    this.lanes = this.settings.lanes.map((name) => ({ name, people: [], entered: 0, nextArrival: 0 }));
    const last = this.lanes.at(-1);
    last?.people.push(...Array.from({ length: scenario.crowd }, () => this.newPerson(last.name)));
  }

  /** In rank order. */
  get waiting(): Person[] {
    return this.lanes.flatMap(({ people }) => people);
  }

  get sample(): FlowSample {
    return {
      ...this.totals,
      atMs: Math.round(this.now * 1000),
      beforeOpening: false,
      inside: this.visitEnds.length,
      waiting: Object.fromEntries(this.lanes.map(({ name, people }) => [name, people.length])),
      entered: Object.fromEntries(this.lanes.map(({ name, entered }) => [name, entered])),
    };
  }

  advance(seconds: number): void {
    const { change, arrivalsPerSecond, patience } = this.scenario;
    this.now += seconds;
    if (change && this.now >= change.atSeconds) this.settings = { ...this.settings, ...change.settings };
    for (const lane of this.lanes) {
      while (lane.nextArrival <= this.now) {
        lane.people.push(this.newPerson(lane.name));
        lane.entered++;
        lane.nextArrival += this.random.exponential(1 / (arrivalsPerSecond[lane.name] ?? 0));
      }
      if (patience) lane.people = lane.people.filter((person) => this.stays(person));
    }
    this.visitEnds = this.visitEnds.filter((end) => end > this.now);
    this.call(this.allowance(seconds));
  }

  private newPerson(lane: string): Person {
    const { patience } = this.scenario;
    if (!patience) return { lane, givesUpAt: Infinity, silent: false };
    const givesUpAt = this.now + this.random.logNormal(patience.medianSeconds, 1);
    return { lane, givesUpAt, silent: this.random.uniform() < patience.silentShare };
  }

  private stays(person: Person): boolean {
    if (person.silent || person.givesUpAt > this.now) return true;
    person.outcome = { admitted: false, at: this.now };
    this.totals.gaveUp++;
    return false;
  }

  private allowance(seconds: number): number {
    const { meanDeskSeconds } = this.scenario;
    const { ratePerMinute, capacity } = this.settings;
    if (meanDeskSeconds) {
      if (this.now < this.nextDeskCall) return 0;
      this.nextDeskCall =
        this.now + this.random.logNormal(meanDeskSeconds / Math.exp(DESK_SIGMA ** 2 / 2), DESK_SIGMA);
      return 1;
    }
    const perSecond = (ratePerMinute ?? Infinity) / 60;
    this.tokens = Math.min(this.tokens + perSecond * seconds, Math.max(1, perSecond) + 0.999);
    return Math.min(Math.floor(this.tokens), (capacity ?? Infinity) - this.visitEnds.length);
  }

  private call(allowed: number): void {
    const { medianVisitSeconds = 60 } = this.scenario;
    for (let left = allowed; left > 0;) {
      const person = this.lanes.find(({ people }) => people.length)?.people.shift();
      if (!person) return;
      const admitted = person.givesUpAt > this.now;
      person.outcome = { admitted, at: this.now };
      this.totals[admitted ? 'called' : 'setAside']++;
      if (!admitted) continue;
      const visit = this.random.logNormal(medianVisitSeconds, 0.9);
      this.visitEnds.push(this.now + Math.min(visit, this.settings.visitSeconds ?? Infinity));
      this.tokens--;
      left--;
    }
  }
}
