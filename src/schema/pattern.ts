import RandExp from "randexp";
import { RE2JS } from "re2js";

// JavaScript's engine can backtrack for hours, so a manifest's regex runs on RE2, in linear time.
// What RE2 lacks, such as look-around, the checker leaves undecided, and a run tries against a clock.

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
  return compile(source)?.test(text);
}

export const PATTERN_MILLISECONDS = 1000;
const tooSlow = new Set<string>();

/** Whether this pattern has run out of time on some text. */
export function isTooSlow(source: string): boolean {
  return tooSlow.has(source);
}

/** As `matchesPattern`, for every valid pattern. It is undecided only where time ran out. */
export function matcherOf(source: string): (text: string) => boolean | undefined {
  const linear = compile(source);
  if (linear) return (text) => linear.test(text);
  const [prefix = "", flags = ""] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  const body = source.slice(prefix.length);
  const regExp =
    attempt(() => new RegExp(body, `${flags}u`)) ??
    // Java's possessive quantifiers are in neither engine; the greedy ones accept at least as much.
    new RegExp(body.replace(/(?<!\\)([*+?}])\+/g, "$1"), flags);
  return (text) => {
    const isFound = attempt(() => withinTime(PATTERN_MILLISECONDS, () => regExp.test(text)));
    if (isFound === undefined) tooSlow.add(source);
    return isFound;
  };
}

/** Whether JavaScript's own engine gets through all these texts with each pattern in time. */
export function isQuickOn(sources: readonly string[], texts: ReadonlySet<string>): boolean {
  const tryAll = (): boolean => {
    for (const regExp of sources.map((source) => new RegExp(source, "u"))) {
      for (const text of texts) regExp.test(text);
    }
    return true;
  };
  return attempt(() => withinTime(PATTERN_MILLISECONDS, tryAll)) === true;
}

const MOST_EFFORT = 20_000;

/** Makes up texts from a pattern. Throws a RangeError on one whose texts would be huge. */
export class TextMaker extends RandExp {
  private effort = 0;

  constructor(source: string) {
    super(source.replace(/^\(\?[a-z]+\)/, ""));
  }

  override _gen(...part: Parameters<RandExp["_gen"]>): string {
    const text = super._gen(...part);
    if (++this.effort + text.length > MOST_EFFORT) throw new RangeError("The text is too long.");
    return text;
  }
}

/** A few short texts that match, the same every time. */
export function textsMatching(source: string): string[] {
  if (!compile(source)) return [];
  const texts = [0, 1].map((step) =>
    attempt(() => {
      const maker = new TextMaker(source);
      maker.randInt = (from, to) => Math.min(from + step, to);
      return maker.gen();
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

/** What we use of Node's module. The graph's page is built from this folder too, without its types. */
interface Vm {
  Script: new (code: string) => { runInContext(context: object, options: object): unknown };
  createContext(): object;
}

// Asked for and not imported, so that a bundle loads where there is no Node.
const host = (globalThis as { process?: { getBuiltinModule?(name: "node:vm"): Vm } }).process;
let caller: { script: InstanceType<Vm["Script"]>; context: object } | undefined;

/** Throws where the action takes longer. Only Node can stop it: elsewhere it runs to its end. */
function withinTime<Result>(timeout: number, action: () => Result): Result {
  const vm = host?.getBuiltinModule?.("node:vm");
  if (!vm) return action();
  caller ??= { script: new vm.Script("action()"), context: vm.createContext() };
  const { script, context } = caller;
  return script.runInContext(Object.assign(context, { action }), { timeout }) as Result;
}
