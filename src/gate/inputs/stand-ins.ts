// Made-up values for the places of an input where a secret was masked.
import { exampleOf } from "../../schema/example.js";
import type { Schema } from "../../schema/schema.js";
import { MASK, Secrets } from "../../schema/secrets.js";
import type { Json, JsonObject } from "../../schema/value.js";
import { toZod } from "../../schema/zod.js";
import { isLeaf, printPath, type Path } from "./parts.js";

const MADE_UP = "made-up-secret";

export interface Unmasked {
  readonly input: JsonObject;
  /** The paths of the values that were made up. */
  readonly madeUp: string[];
}

/** Each masked value gives way to the one that `real` has in its place, or else to one that is made up. */
export function withStandIns(masked: JsonObject, schema: Schema, real: JsonObject = {}): Unmasked {
  const madeUp: string[] = [];
  const standIns = new Map<Secrets, Json>();
  const unmasked = (value: Json, given: Json | undefined, place: Secrets, path: Path): Json => {
    if (isLeaf(value)) {
      if (typeof value !== "string" || !value.includes(MASK)) return value;
      if (given !== undefined) return given;
      madeUp.push(printPath(path));
      if (value !== MASK) return value.replaceAll(MASK, MADE_UP);
      if (!standIns.has(place)) standIns.set(place, standInFor(place.schemas[0]));
      return standIns.get(place) ?? null;
    }
    if (Array.isArray(value)) {
      return value.map((item, at) => unmasked(item, partOf(given, at), place.items, [...path, at]));
    }
    if (Object.hasOwn(value, MASK)) {
      if (given !== undefined) return given;
      madeUp.push(printPath(path));
    }
    const entries = Object.entries(value).map(([key, item]): [string, Json] => [
      key === MASK ? MADE_UP : key,
      unmasked(item, partOf(given, key), place.under(key).inside, [...path, key]),
    ]);
    return Object.fromEntries(entries);
  };
  return { input: unmasked(masked, real, Secrets.in([schema]), []) as JsonObject, madeUp };
}

function partOf(whole: Json | undefined, step: string | number): Json | undefined {
  if (whole === undefined || isLeaf(whole) || !Object.hasOwn(whole, step)) return undefined;
  return (whole as JsonObject)[step];
}

function standInFor(schema: Schema | undefined): Json {
  if (!schema || toZod(schema).safeParse(MADE_UP).success) return MADE_UP;
  return exampleOf(schema) ?? MADE_UP;
}
