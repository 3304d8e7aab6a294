import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '#protocol';
import { RecentMap } from '../flow/recent-map.ts';
import { MinuteCounter } from '../visitors/minute-counter.ts';

const FREE_GUESSES_PER_MINUTE = 10;
const TURN_MS = 500;
const LONGEST_WAIT_MS = 5000;

/**
 * Makes an address that keeps trying new wrong tokens take turns. The wait comes before the check, since a quick
 * "yes" would tell as much as no throttle. A token that the address has tried before is no guess, so whoever is
 * signed in is never slowed, and nor is anyone at another address.
 */
export class GuessThrottle {
  /** Requests that bring the same token together share one turn. */
  private readonly turns = new RecentMap<Promise<void>>(10_000);
  private readonly proven = new RecentMap<true>(10_000);
  private readonly guesses = new MinuteCounter();
  private readonly nextTurnMs = new RecentMap<number>(10_000);

  async attempt<T>(
    address: string,
    tokenHash: string,
    check: () => Promise<T | undefined>,
  ): Promise<T | undefined> {
    const pair = address + tokenHash;
    if (this.proven.get(pair)) return check();
    const earlier = this.turns.get(pair);
    const window = this.guesses.windowOf(address, performance.now());
    await (earlier ?? this.turns.set(pair, this.turnOf(address, ++window.count)));
    const found = await check();
    if (found && !earlier) window.count--;
    if (found) this.proven.set(pair, true);
    return found;
  }

  /** Throws at once, rather than rejects, so that a token which got no turn can try again. */
  private turnOf(address: string, guesses: number): Promise<void> {
    if (guesses <= FREE_GUESSES_PER_MINUTE) return Promise.resolve();
    const nowMs = performance.now();
    const turnMs = Math.max(nowMs, this.nextTurnMs.get(address) ?? 0) + TURN_MS;
    if (turnMs - nowMs > LONGEST_WAIT_MS) {
      throw new Refusal(
        'rate_limited',
        'Too many wrong tokens came from this address.',
        LONGEST_WAIT_MS / 1000,
      );
    }
    this.nextTurnMs.set(address, turnMs);
    return sleep(turnMs - nowMs);
  }
}
