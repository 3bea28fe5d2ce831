// Makes an input smaller, or more like a real one, for as long as it still shows what it did.
import { isJsonObject } from "../../schema/example.js";
import { simplerThan } from "../../schema/simpler.js";
import type { Json, JsonObject } from "../../schema/value.js";
import type { KnownValues } from "./known-values.js";
import { isLeaf, partsOf, withPart } from "./parts.js";
import { isValidInput, type Trial } from "./trial.js";

const ROUNDS = 12;
const CANDIDATES_A_ROUND = 120;

export interface Shrinking<Found> {
  /** The inputs that are one step better, the best first. */
  readonly betterThan: (input: JsonObject) => JsonObject[];
  /** What the first of these trials that still shows it has shown. */
  readonly firstShowing: (trials: Trial[]) => Promise<Found | undefined>;
}

export async function shrink<Found extends { trial: Trial }>(
  first: Found,
  { betterThan, firstShowing }: Shrinking<Found>,
): Promise<Found> {
  let found = first;
  for (let round = 0; round < ROUNDS; round++) {
    const { trial } = found;
    const trials: Trial[] = [];
    for (const input of betterThan(trial.input)) {
      if (isValidInput(trial.contract, input)) trials.push({ ...trial, input, example: undefined });
      if (trials.length === CANDIDATES_A_ROUND) break;
    }
    const better = trials.length > 0 ? await firstShowing(trials) : undefined;
    if (!better) break;
    found = better;
  }
  return found;
}

/** For a refusal: shorter lists and texts, and numbers nearer to zero. */
export function smallerThan(input: JsonObject): JsonObject[] {
  const halves = halvesOf(input);
  const isLarge = partsOf(input).length > 500;
  return isLarge ? halves : [...halves, ...simplerThan(input).filter(isJsonObject)];
}

/** For a question to a person: fewer parts, and values that are real or round. */
export function plainerThan(input: JsonObject, known: KnownValues): JsonObject[] {
  const parts = partsOf(input);
  const others = parts.slice(0, 200).flatMap(({ path, key, value }) => {
    const real = (known.byKey.get(key) ?? []).slice(0, 3);
    const round =
      typeof value === "number" ? [1, 2, 3].map((digits) => Number(value.toPrecision(digits))) : [];
    return [undefined, ...real, ...round, ...(typeof value === "number" ? [1, -value] : [])].map(
      (other) => withPart(input, path, other),
    );
  });
  const oddness = oddnessOf(input, known);
  return [...halvesOf(input), ...others]
    .map((other) => ({ other, oddness: oddnessOf(other, known) }))
    .filter((one) => one.oddness < oddness)
    .sort((one, other) => one.oddness - other.oddness)
    .map(({ other }) => other);
}

/** How much there is to read in an input, and how unlike real data it is. */
export function oddnessOf(input: JsonObject, known: KnownValues): number {
  // Not `partsOf`, whose paths and schemas cost more than all the rest.
  const holders: { key: string; value: Json[] | JsonObject }[] = [{ key: "", value: input }];
  let sum = 0;
  for (const holder of holders) {
    const itemKey = Array.isArray(holder.value) ? `${holder.key}[]` : undefined;
    for (const name of Object.keys(holder.value)) {
      const key = itemKey ?? name;
      const value = (holder.value as JsonObject)[name] as Json;
      sum = withOddnessOf(key, value, known, sum);
      if (!isLeaf(value)) holders.push({ key, value });
    }
  }
  return sum;
}

function withOddnessOf(
  key: string,
  value: Json,
  { byKey, stated }: KnownValues,
  sum: number,
): number {
  if (!isLeaf(value)) return sum + (Object.keys(value).length === 0 ? 6 : 0.5);
  if (typeof value === "boolean" || value === null || byKey.get(key)?.includes(value))
    return sum + 1;
  if (typeof value === "string")
    return sum + (/^\p{L}[ -~]*\S$/u.test(value) ? 3 : 5) + value.length / 50;
  if (stated.includes(value)) return sum + 1.5;
  const digits = String(Math.abs(value)).replace(/0+$/, "").length;
  return sum + (value > 0 ? 2 : 5) + digits / 4 + Math.log10(1 + Math.abs(value)) / 10;
}

function halvesOf(input: JsonObject): JsonObject[] {
  return partsOf(input).flatMap(({ path, value }) => {
    if (!Array.isArray(value) || value.length < 3) return [];
    const middle = Math.ceil(value.length / 2);
    return [value.slice(0, 1), value.slice(0, middle), value.slice(middle)].map((some) =>
      withPart(input, path, some),
    );
  });
}
