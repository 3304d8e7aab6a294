import type { QueueSettings } from '#protocol';
import { FadingRatio } from './fading-ratio.ts';
import type { FlowStep } from './flow-step.ts';

/** How long a visit really holds its slot: time spent inside, divided by visits ended (Little's law). */
export class VisitLength {
  private readonly ends = new FadingRatio();
  private inside = 0;
  /** How many visits the `visitSeconds` setting counts for. It gives way as real ones end. */
  private guessWeight = 2;

  add({ visitsEnded, inside, seconds }: FlowStep): void {
    this.inside = inside;
    if (!inside && !visitsEnded) return;
    this.guessWeight *= 0.85 ** visitsEnded;
    // People let in together leave in waves, so the memory spans several roomfuls.
    const memory = { seconds: 60, events: Math.max(200, 2 * inside), longestSeconds: 6 * 3600 };
    this.ends.add(visitsEnded, inside * seconds, seconds, memory);
  }

  /** Infinite when unknown. */
  seconds({ visitSeconds, maxVisitSeconds }: QueueSettings): number {
    const { events, exposure, youth } = this.ends;
    if (visitSeconds === null) return events < 2 ? Infinity : exposure / events;
    const spent = exposure + this.guessWeight * visitSeconds;
    const ended = events + this.guessWeight;
    // A room that has just filled has few ends, however short its visits. The truth lies between counting
    // those inside as about to end and not counting them; within that range the setting is believed.
    const least = spent / (ended + this.inside * youth);
    return Math.min(Math.max(visitSeconds, least), spent / ended, maxVisitSeconds ?? Infinity);
  }
}
