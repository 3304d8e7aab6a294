/** A map that forgets what was set longest ago. It holds at least `size` entries, and at most twice that. */
export class RecentMap<Value> {
  private current = new Map<string, Value>();
  private previous = new Map<string, Value>();

  constructor(private readonly size: number) {}

  get(key: string): Value | undefined {
    return this.current.get(key) ?? this.previous.get(key);
  }

  set(key: string, value: Value): Value {
    if (this.current.size >= this.size)
      [this.previous, this.current] = [this.current, new Map<string, Value>()];
    this.current.set(key, value);
    return value;
  }
}
