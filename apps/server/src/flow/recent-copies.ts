const FRESH_MS = 800;

/** Copies of something public. However many people read one, Redis is asked once in each period. */
export class RecentCopies<Value> {
  private readonly copies = new Map<string, Promise<Value>>();

  constructor(private readonly load: (queue: string) => Promise<Value>) {}

  get(queue: string): Promise<Value> {
    let copy = this.copies.get(queue);
    if (!copy) {
      this.copies.set(queue, (copy = this.load(queue)));
      setTimeout(() => this.forget(queue), FRESH_MS).unref();
      copy.catch(() => this.forget(queue));
    }
    return copy;
  }

  forget(queue: string): void {
    this.copies.delete(queue);
  }
}
