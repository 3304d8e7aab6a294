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
  private readonly tried = new RecentMap<true>(10_000);
  private readonly proven = new RecentMap<true>(10_000);
  private readonly guesses = new MinuteCounter();
  private readonly nextTurnMs = new RecentMap<number>(10_000);

  async attempt<T>(
    address: string,
    tokenHash: string,
    check: () => Promise<T | undefined>,
  ): Promise<T | undefined> {
    const pair = address + tokenHash;
    if (this.proven.get(pair) ?? this.tried.get(pair)) return check();
    const window = this.guesses.windowOf(address, performance.now());
    if (++window.count > FREE_GUESSES_PER_MINUTE) await this.takeTurn(address);
    const found = await check();
    if (found) window.count--;
    (found ? this.proven : this.tried).set(pair, true);
    return found;
  }

  private async takeTurn(address: string): Promise<void> {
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
    await sleep(turnMs - nowMs);
  }
}
