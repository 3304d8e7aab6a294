import { admissionOf, type FlowSample, type QueueSettings } from '#protocol';
import { CallRhythm } from './call-rhythm.ts';
import { FadingRatio, type Memory } from './fading-ratio.ts';
import { enteredIn, type FlowStep, stepBetween, totalWaiting } from './flow-step.ts';
import { VisitLength } from './visit-length.ts';

const MEMORY: Memory = { seconds: 120, events: 100, longestSeconds: 900 };
const LONGEST_ESTIMATE_SECONDS = 7 * 86_400;
/** A lane left with less than this share of the line's movement is starved: its estimate would be noise. */
const LEAST_SHARE = 0.05;
/** A block of absent people, a big drain or a bulk join happens once, so only this much of one is taken as a trend. */
const MOST_SKIPS_PER_CALL = 20;
const MOST_TIMES_THE_PACE = 3;
const MOST_GIVING_UP_PER_SECOND = 0.02;

/**
 * Estimates waits in one queue. It measures ratios that outlive a change of settings (the share of the rate
 * achieved, the length of a visit, skips per call), and applies the present settings to them.
 */
export class WaitEstimator {
  private last: { sample: FlowSample; settings: QueueSettings } | undefined;
  private rhythm = new CallRhythm();
  private readonly visits = new VisitLength();
  private readonly callsPerToken = new FadingRatio();
  private readonly skipsPerCall = new FadingRatio();
  private readonly givingUp = new FadingRatio();
  private readonly arrivals = new Map<string, FadingRatio>();
  /** Arrivals a second in the lanes above each lane. */
  private readonly overtaking = new Map<string, number>();
  private sinceCall = { skipped: 0, seconds: 0 };

  observe(sample: FlowSample, settings: QueueSettings): void {
    const { last } = this;
    this.last = { sample, settings };
    if (!last) return;
    const step = stepBetween(last.sample, sample);
    if (!step || last.sample.beforeOpening) return;
    const manual = admissionOf(settings) === 'manual';
    if (admissionOf(settings) !== admissionOf(last.settings)) this.rhythm = new CallRhythm();
    this.visits.add(step);
    if (last.settings.status !== 'open' && settings.status === 'open') this.rhythm.quietSeconds = 0;
    if (!manual && (last.settings.status !== 'open' || settings.status !== 'open')) return;

    this.learnArrivals(last.sample, sample, step.seconds, settings);
    if (!step.waiting) return;
    this.rhythm.add(step.seconds, step.called);
    this.learnLosses(step);
    const { ratePerMinute, capacity } = last.settings;
    // Near the capacity it is unclear which of the two limits held a step back.
    const heldByRate = totalWaiting(sample) && step.inside + 1 < 0.9 * (capacity ?? Infinity);
    if (ratePerMinute && ratePerMinute === settings.ratePerMinute && heldByRate) {
      const tokens = (ratePerMinute / 60) * step.seconds;
      const called = Math.min(step.called, MOST_TIMES_THE_PACE * tokens + 1);
      this.callsPerToken.add(called, tokens, step.seconds, MEMORY);
    }
  }

  /** Whole seconds, or null when the line is not moving or its pace is unknown. */
  etaSeconds(settings: QueueSettings, lane: string, rank: number): number | null {
    if (this.last?.sample.beforeOpening) return null;
    const seconds =
      admissionOf(settings) === 'manual'
        ? this.secondsAtDesk(lane, rank)
        : this.secondsAutomatically(settings, lane, rank);
    return seconds <= LONGEST_ESTIMATE_SECONDS ? Math.max(1, Math.round(seconds)) : null;
  }

  private secondsAtDesk(lane: string, rank: number): number {
    const wasManual = this.last && admissionOf(this.last.settings) === 'manual';
    if (!wasManual || this.rhythm.stalled) return Infinity;
    return this.secondsToPass(rank, this.rhythm.callsPerSecond, lane);
  }

  /** A ticket needs both a token and a slot, so it waits for the later. */
  private secondsAutomatically(settings: QueueSettings, lane: string, rank: number): number {
    const { status, ratePerMinute, capacity, visitSeconds, maxVisitSeconds } = settings;
    if (status !== 'open') return Infinity;
    // Silence is no stall while a token or the end of a visit is still due.
    const slotDue = capacity === null || visitSeconds === null ? 0 : (maxVisitSeconds ?? 2 * visitSeconds);
    const tokenDue = ratePerMinute ? 120 / ratePerMinute : 0;
    if (this.rhythm.quietSeconds > slotDue + tokenDue && this.rhythm.stalled) return Infinity;

    const forToken = ratePerMinute === null ? 0 : this.secondsToPass(rank, this.ratePace(settings), lane);
    if (capacity === null) return forToken;
    const inside = this.last?.sample.inside ?? capacity;
    // Without a rate, whoever waits has found the room full. An overfull room empties exponentially.
    const free = ratePerMinute === null ? 0 : capacity - inside;
    const slots = inside > capacity ? -capacity * Math.log(inside / capacity) : free;
    const beyondSlots = rank - slots * this.placesPerCall;
    if (beyondSlots <= 0) return forToken;
    return Math.max(forToken, this.secondsToPass(beyondSlots, this.slotPace(settings), lane));
  }

  /** Solves d(places)/dt = -(speed + givingUp × places), since fewer give up ahead as the front nears. */
  private secondsToPass(places: number, callsPerSecond: number, lane: string): number {
    const front = callsPerSecond * this.placesPerCall;
    const speed = front - (this.overtaking.get(lane) ?? 0);
    if (speed <= front * LEAST_SHARE) return Infinity;
    const givingUp = this.givingUp.value(0, 600);
    return givingUp > 1e-9 ? Math.log1p((givingUp * places) / speed) / givingUp : places / speed;
  }

  private get placesPerCall(): number {
    return Math.max(0.5, 1 + this.skipsPerCall.value(0, 20));
  }

  private ratePace({ ratePerMinute }: QueueSettings): number {
    return ratePerMinute === null ? Infinity : (ratePerMinute / 60) * this.callsPerToken.value(1, 30);
  }

  private slotPace(settings: QueueSettings): number {
    return settings.capacity === null ? Infinity : settings.capacity / this.visits.seconds(settings);
  }

  private learnLosses({ seconds, waiting, called, skipped, gaveUp }: FlowStep): void {
    const exposure = waiting * seconds;
    this.givingUp.add(Math.min(gaveUp, 2 + MOST_GIVING_UP_PER_SECOND * exposure), exposure, seconds, MEMORY);
    const since = this.sinceCall;
    since.skipped += skipped;
    since.seconds += seconds;
    if (!called) return;
    this.skipsPerCall.add(
      Math.min(since.skipped, MOST_SKIPS_PER_CALL * called),
      called,
      since.seconds,
      MEMORY,
    );
    this.sinceCall = { skipped: 0, seconds: 0 };
  }

  private learnArrivals(from: FlowSample, to: FlowSample, seconds: number, settings: QueueSettings): void {
    const pace =
      admissionOf(settings) === 'manual'
        ? this.rhythm.callsPerSecond
        : Math.min(this.ratePace(settings), this.slotPace(settings));
    const most = MOST_TIMES_THE_PACE * (1 + pace * seconds);
    let above = 0;
    for (const lane of settings.lanes) {
      this.overtaking.set(lane, above);
      const arrivals = this.arrivals.get(lane) ?? new FadingRatio();
      this.arrivals.set(lane, arrivals);
      const entered = Math.max(0, enteredIn(to, lane) - enteredIn(from, lane));
      arrivals.add(Math.min(entered, most), seconds, seconds, MEMORY);
      above += arrivals.value(0, 10);
    }
  }
}
