import { accepts, identityOf } from "../../src/schema/accepts.js";
import { valueOf } from "../../src/schema/read-value.js";
import { formOf } from "./manifests.js";

/** Picks items by a fixed sequence, which the seed decides. */
export function picker(seed) {
  let state = seed;
  return (items) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)];
  };
}

const ASSORTED = valueOf(
  formOf(`[nil true false "" "a" "b" "bb" "abc" -1 0 1 2 3 9 -0.5 0.5 1.0 2.0 :a :b :c :x/y a
           #uuid "00000000-0000-4000-8000-000000000000" [] [1] () #{} #{:a} {} {:a 1}]`),
).items;

/** A value of the schema with no undeclared key, made without the checker's own samples. */
export function randomValue(schema, pick) {
  for (let tries = 0; tries < 8; tries++) {
    const value = candidate(schema, pick, 0);
    if (value && accepts(schema, value)) return value;
  }
  return undefined;
}

function candidate(schema, pick, depth) {
  const inner = (part) => (depth < 8 && candidate(part, pick, depth + 1)) || { kind: "nil" };
  const several = (part) => Array.from({ length: pick([0, 1, 1, 2]) }, () => inner(part));
  const distinct = (items) => [...new Map(items.map((it) => [identityOf(it), it])).values()];
  const keyword = (value) => ({ kind: "keyword", value });
  switch (schema.kind) {
    case "ref":
      return inner(schema.resolve());
    case "or":
    case "and":
      return inner(pick(schema.members));
    case "enum":
      return pick(schema.values);
    case "vector":
      return { kind: "vector", items: several(schema.item) };
    case "sequential":
      return { kind: pick(["vector", "list"]), items: several(schema.item) };
    case "set":
      return { kind: "set", items: distinct(several(schema.item)) };
    case "tuple":
      return { kind: "vector", items: schema.items.map(inner) };
    case "map-of":
      return {
        kind: "map",
        entries: distinct(several(schema.key)).map((key) => [key, inner(schema.value)]),
      };
    case "map": {
      const present = schema.entries.filter(({ optional }) => !optional || pick([true, false]));
      return { kind: "map", entries: present.map((it) => [keyword(it.key), inner(it.schema)]) };
    }
    case "multi": {
      const { tag, schema: branch } = pick(schema.branches);
      const rest = inner(branch).entries?.filter(([key]) => key.value !== schema.key) ?? [];
      return { kind: "map", entries: [[keyword(schema.key), tag], ...rest] };
    }
    default:
      return pick(ASSORTED.filter((value) => accepts(schema, value)));
  }
}
