// An answer as the separate things that an example can state: each key, and each method's calls.
import { types } from "node:util";
import { asJson } from "../../runtime/as-json.js";
import { isPlainObject, jsonEquals } from "../../schema/json-equality.js";
import type { Json, JsonObject } from "../../schema/value.js";
import type { Answer, ResourceCall } from "./protocol.js";

export const ENDING = "ending";
const [KEY, CALLS] = ["key ", "calls "];

export function keyFacet(key: string): string {
  return KEY + key;
}

export function isKeyFacet(facet: string): boolean {
  return facet.startsWith(KEY);
}

export function callsFacet(method: string): string {
  return CALLS + method;
}

/** The calls that `isSelect` holds for, whatever their methods. */
export const SELECTS = callsFacet("SELECT");

/** A call that only reads, though its method may write when it is given other SQL. */
export function isSelect({ method, args }: ResourceCall): boolean {
  if (!/(^|\.)\$?(query|exec|prepare|run|raw|sql)/.test(method)) return false;
  const [sql] = args.flat();
  return typeof sql === "string" && /^\s*select\s/i.test(sql) && /\sfrom\s/i.test(sql);
}

/** An answer's output as it was when first looked at, and its facets once they are asked for. */
interface Seen {
  readonly output: JsonObject;
  facets?: Map<string, Json>;
}

const known = new WeakMap<Answer, Seen>();

function seenOf(answer: Answer): Seen {
  let seen = known.get(answer);
  if (!seen) known.set(answer, (seen = { output: outputOf(answer.result) }));
  return seen;
}

/** As `outputOf` its result, without a new copy for each who asks. */
export function outputIn(answer: Answer): JsonObject {
  return seenOf(answer).output;
}

export function facetsOf(answer: Answer): ReadonlyMap<string, Json> {
  const seen = seenOf(answer);
  return (seen.facets ??= readFacets(answer, seen.output));
}

function readFacets({ ending, calls }: Answer, output: JsonObject): Map<string, Json> {
  const facets = new Map<string, Json>([[ENDING, ending]]);
  for (const [key, value] of Object.entries(output)) facets.set(keyFacet(key), value);
  const others = calls.filter((call) => !isSelect(call));
  for (const method of new Set(others.map((call) => call.method))) {
    facets.set(callsFacet(method), argumentsOf(others, method));
  }
  const selects = calls.filter(isSelect).map(({ args }) => args);
  if (selects.length > 0) facets.set(SELECTS, selects);
  return facets;
}

/** As JSON, where a key that is undefined is a key that is absent. */
export function outputOf(result: unknown): JsonObject {
  const plain = plainCopy(result);
  return typeof plain === "object" && plain !== null && !Array.isArray(plain) ? plain : {};
}

/** The arguments of each call of a method. Their order counts only among calls about the same thing. */
export function argumentsOf(calls: readonly ResourceCall[], method: string): Json[][] {
  const subjectOf = ([first]: readonly Json[]): string => sortedJson(first ?? null);
  return calls
    .filter((call) => call.method === method)
    .map(({ args }) => args)
    .sort((one, other) => subjectOf(one).localeCompare(subjectOf(other), "en"));
}

export function differingFacets(
  one: Answer,
  other: Answer,
  ignored: ReadonlySet<string>,
): string[] {
  if (isSameAnswer(one, other)) return [];
  const [first, second] = [facetsOf(one), facetsOf(other)];
  const facets: string[] = [];
  for (const [facet, value] of first) {
    if (!ignored.has(facet) && !jsonEquals(value, second.get(facet))) facets.push(facet);
  }
  for (const facet of second.keys())
    if (!first.has(facet) && !ignored.has(facet)) facets.push(facet);
  return facets;
}

/** Most answers of a mutant are the cell's own, and then neither needs to be taken apart. */
function isSameAnswer(one: Answer, other: Answer): boolean {
  return (
    jsonEquals(seenOf(one).output, known.get(other)?.output ?? outputOf(other.result)) &&
    one.ending === other.ending &&
    one.calls.length === other.calls.length &&
    one.calls.every(
      ({ method, args }, at) =>
        method === other.calls[at]?.method && jsonEquals(args, other.calls[at].args),
    )
  );
}

function sortedJson(value: Json): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return Object.entries(value)
    .map(([key, item]) => `${key}:${sortedJson(item)}`)
    .sort()
    .join();
}

/** A copy that JSON can hold. A Date is its ISO text, and a client or a table is only named. */
export function plainCopy(value: unknown): Json {
  const copy = exactCopy(value);
  if (copy !== undefined) return copy;
  const text = JSON.stringify(asJson(value)) as string | undefined;
  return JSON.parse(text ?? "null") as Json;
}

/** Undefined unless JSON holds the value just as it is. Most values are such, and this is far quicker. */
export function exactCopy(value: unknown, depth = 32): Json | undefined {
  if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
  if (typeof value === "number")
    return Number.isFinite(value) && !Object.is(value, -0) ? value : undefined;
  if (typeof value !== "object" || depth === 0 || types.isProxy(value)) return undefined;
  if (Array.isArray(value)) {
    const items: Json[] = [];
    for (const item of value as unknown[]) {
      const copy = exactCopy(item, depth - 1);
      if (copy === undefined) return undefined;
      items.push(copy);
    }
    return items;
  }
  if (!isPlainObject(value)) return undefined;
  const map: JsonObject = {};
  try {
    for (const key of Object.keys(value)) {
      const copy = key === "__proto__" ? undefined : exactCopy(value[key], depth - 1);
      if (copy === undefined) return undefined;
      map[key] = copy;
    }
  } catch {
    // A getter threw.
    return undefined;
  }
  return map;
}
