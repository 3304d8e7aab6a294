import { OVERLOADED } from './load-gauge.ts';

/** A cap on how much of something is in flight. */
export class Allowance {
  private used = 0;

  constructor(private readonly limit: number) {}

  /** Refuses past the limit. Returns the way to give the amount back, which is safe to repeat. */
  take(amount = 1): () => void {
    if (this.used + amount > this.limit) throw OVERLOADED;
    this.used += amount;
    return () => {
      this.used -= amount;
      amount = 0;
    };
  }

  async during<Result>(work: () => Promise<Result>): Promise<Result> {
    const giveBack = this.take();
    try {
      return await work();
    } finally {
      giveBack();
    }
  }
}
