import RandExp from "randexp";
import { RE2JS } from "re2js";

// A manifest's regex never runs on JavaScript's engine here, which can backtrack for hours.
// RE2 takes linear time; what it lacks (look-around, back-references) is left undecided.

const MOST_KEPT = 500;
const compiled = new Map<string, RE2JS | undefined>();

function compile(source: string): RE2JS | undefined {
  if (compiled.has(source)) return compiled.get(source);
  if (compiled.size >= MOST_KEPT) compiled.clear();
  const regex = attempt(() => RE2JS.compile(source));
  compiled.set(source, regex);
  return regex;
}

export function isValidPattern(source: string): boolean {
  const withoutJavaOnly = source.replace(/^\(\?[a-z]+\)/, "").replace(/([*+?}])\+/g, "$1");
  return (attempt(() => new RegExp(withoutJavaOnly)) ?? compile(source)) !== undefined;
}

/** Whether the pattern is found in the text, as with Malli's `:re`; undefined if undecided. */
export function matchesPattern(source: string, text: string): boolean | undefined {
  return compile(source)?.matcher(text).find();
}

/** A few short texts that match, the same every time. */
export function textsMatching(source: string): string[] {
  // RE2 refuses huge repeat counts, which would be written out below.
  if (!compile(source)) return [];
  const texts = [0, 1].map((step) =>
    attempt(() => {
      const generator = new RandExp(source.replace(/^\(\?[a-z]+\)/, ""));
      generator.randInt = (from, to) => Math.min(from + step, to);
      return generator.gen();
    }),
  );
  return texts.filter((text) => text !== undefined).filter((text) => matchesPattern(source, text));
}

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
