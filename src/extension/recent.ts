/** Keeps the values that were used last, and forgets the others. */
export class Recent<Value> {
  /** The oldest first. */
  private readonly values = new Map<string, Value>();

  constructor(private readonly most: number) {}

  get(key: string): Value | undefined {
    const value = this.values.get(key);
    return value === undefined ? undefined : this.keep(key, value);
  }

  keep(key: string, value: Value): Value {
    this.values.delete(key);
    this.values.set(key, value);
    for (const old of [...this.values.keys()].slice(0, -this.most)) this.values.delete(old);
    return value;
  }

  clear(): void {
    this.values.clear();
  }
}
