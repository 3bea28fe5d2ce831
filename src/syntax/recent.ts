/** Remembers what a pure function gave for its latest few texts. */
export function keepingRecent<T>(most: number, compute: (text: string) => T): (text: string) => T {
  const recent = new Map<string, T>();
  return (text) => {
    const result = recent.has(text) ? (recent.get(text) as T) : compute(text);
    recent.delete(text);
    recent.set(text, result);
    if (recent.size > most) recent.delete(recent.keys().next().value ?? text);
    return result;
  };
}
