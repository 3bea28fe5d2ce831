import { brandOf } from "../schema/parts.js";
import type { RefSchema } from "../schema/schema.js";
import { toJson, type Json, type JsonObject } from "../schema/value.js";
import { printJavaScript } from "./javascript/print.js";
import type { Predicate } from "./predicate.js";
import { dataOf } from "./scenario-data.js";
import type { Example, Scenario, Trigger } from "./workflow.js";

/** To a cell a keyword is a string, so this is the same in every spelling. */
export function exampleAsJson(example: Example): string {
  const { input, output, transition, fixture } = example;
  const calls = plainCallsOf(example);
  const parts = [toJson(input), output && toJson(output), transition, fixture];
  return JSON.stringify(calls ? [...parts, calls] : parts);
}

/** The same in every spelling. */
export function meaningOfScenario(scenario: Scenario): unknown {
  const runs = scenario.runs.map((run) => {
    const [input, output] = [run.input, run.output].map((it) => it && JSON.stringify(dataOf(it)));
    return { ...run, input, output };
  });
  return { ...scenario, runs };
}

export interface PlainCall {
  readonly method: string;
  readonly args: Json[];
}

export function plainCallsOf({ calls }: Example): PlainCall[] | undefined {
  return calls?.map(({ method, args }) => ({ method, args: args.map((arg) => toJson(arg)) }));
}

/** The same in every spelling and in any order. */
export function meaningOfRules(rules: readonly Predicate[]): string[] {
  return rules.map(({ body }) => printJavaScript(body)).sort();
}

/** What a trigger gives to every run. */
export function fixedInputOf({ input }: Trigger): JsonObject {
  return Object.fromEntries(input.map(({ name, value }) => [name, toJson(value)]));
}

/** What only a run heeds of a schema. */
const FOR_RUNS = ["byJsonSchema", "asWritten"];

/**
 * The same text for the same parts of a workflow, wherever they are written.
 * Users' contract files and journals hold its digest: a change here makes every cell stale.
 */
export function canonical(meaning: unknown, { isForRuns = false } = {}): string {
  const expanded = new Map<unknown, number>();
  return JSON.stringify(meaning, function (this: object, key, value: unknown) {
    const isEntry = "optional" in this && "schema" in this;
    if (key === "span" || key === "expanded" || (key === "secret" && isEntry)) return undefined;
    if (isEntry && "isComment" in this && (key === "doc" || key === "isComment")) return undefined;
    if (isRef(this) && (key === "origin" || key === "selection")) return undefined;
    // The doc of a brand says what the values mean. Any other name's has never been in a digest.
    if (isRef(this) && key === "doc" && brandOf(this) === undefined) return undefined;
    const isImplied = key === "open" ? value !== "marked" : FOR_RUNS.includes(key);
    if (isImplied && !isForRuns && "kind" in this) return undefined;
    const target: unknown = isResolver(value) ? value() : value;
    if (target !== value) {
      if (expanded.has(target)) return expanded.get(target);
      expanded.set(target, expanded.size);
    }
    if (target instanceof Map) return [...target];
    if (typeof target !== "object" || target === null || Array.isArray(target)) return target;
    return Object.fromEntries(Object.entries(target).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

function isRef(part: object): part is RefSchema {
  return "resolve" in part;
}

/** The only functions in a workflow are those that resolve a named schema. */
function isResolver(value: unknown): value is () => unknown {
  return typeof value === "function";
}
