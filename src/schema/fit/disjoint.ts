import { accepts } from "../accepts.js";
import { plain, type PlainSchema } from "../multi.js";
import { entryOf, listedValues } from "../parts.js";
import type { Schema } from "../schema.js";

const FAMILIES: Partial<Record<Schema["kind"], string>> = {
  pattern: "string",
  int: "number",
  double: "number",
  "map-of": "map",
  sequential: "vector",
  tuple: "vector",
};

const MOST_STEPS = 2000;

/** True only where no value is in both. */
export function areDisjoint(first: Schema, second: Schema): boolean {
  let steps = 0;
  const test = (left: Schema, right: Schema, depth: number): boolean => {
    if (++steps > MOST_STEPS || depth > 20) return false;
    const inner = (a: Schema, b: Schema): boolean => test(a, b, depth + 1);
    const [a, b] = [plain(left), plain(right)];
    return byParts(a, b, inner) ?? byParts(b, a, inner) ?? byKind(a, b, inner);
  };
  return test(first, second, 0);
}

type Test = (a: Schema, b: Schema) => boolean;

function byParts(a: PlainSchema, b: PlainSchema, test: Test): boolean | undefined {
  if (a.kind === "or") return a.members.every((member) => test(member, b));
  if (a.kind === "and") return a.members.some((member) => test(member, b));
  return listedValues(a)?.every((value) => accepts(b, value, { intAsDouble: true }) === false);
}

function byKind(a: PlainSchema, b: PlainSchema, test: Test): boolean {
  if ([a, b].some(({ kind }) => kind === "any" || kind === "opaque" || kind === "not"))
    return false;
  if (a.kind !== "map" || b.kind !== "map") {
    return (FAMILIES[a.kind] ?? a.kind) !== (FAMILIES[b.kind] ?? b.kind);
  }
  return a.entries.some(({ key, optional, schema }) => {
    const other = entryOf(b, key);
    return other !== undefined && !(optional && other.optional) && test(schema, other.schema);
  });
}
