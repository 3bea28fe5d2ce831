import type { Form, TextForm } from "./form.js";
import type { Report } from "./problem.js";

/** In YAML and JSON, every key is a string. */
export interface NamedPair {
  readonly key: TextForm;
  readonly value: Form;
}

/** The first pair of each key. The others are reported. */
export function distinctPairs(pairs: readonly NamedPair[], report: Report): NamedPair[] {
  const seen = new Map<string, NamedPair>();
  for (const pair of pairs) {
    const first = seen.get(pair.key.value);
    if (!first) seen.set(pair.key.value, pair);
    else {
      report({
        code: "duplicate-key",
        span: pair.key,
        message: `${JSON.stringify(pair.key.value)} is given twice here. Remove or rename one.`,
        related: [{ span: first.key, message: "The first is here." }],
      });
    }
  }
  return [...seen.values()];
}
