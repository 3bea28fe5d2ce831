import { hasSize, isWithin } from "./bounds.js";
import { entryOf, resolved } from "./parts.js";
import { matchesPattern } from "./pattern.js";
import { printValue } from "./print.js";
import type { MapSchema, Schema } from "./schema.js";
import type { Value } from "./value.js";

/** Undefined where it cannot be decided. */
export type Answer = boolean | undefined;

/** Whether Malli takes this value. With `intAsDouble`, an int passes for a double, as in JavaScript. */
export function accepts(schema: Schema, value: Value, { intAsDouble = false } = {}): Answer {
  let steps = 0;

  function test(written: Schema, value: Value, depth: number): Answer {
    if (++steps > MOST_STEPS || depth > DEEPEST) return undefined;
    const schema = resolved(written);
    const inner = (part: Schema, item: Value): Answer => test(part, item, depth + 1);
    switch (schema.kind) {
      case "any":
        return true;
      case "opaque":
        return undefined;
      case "nil":
      case "boolean":
      case "symbol":
      case "uuid":
      case "inst":
        return value.kind === schema.kind;
      case "keyword":
        return value.kind === "keyword" && (!schema.qualified || /.\/./.test(value.value));
      case "string":
        return value.kind === "string" && hasSize(value.value.length, schema);
      case "pattern":
        return value.kind === "string" && matchesPattern(schema.source, value.value);
      case "int":
      case "double":
      case "number": {
        if (value.kind !== "int" && value.kind !== "double") return false;
        const takesAny = schema.kind === "number" || (schema.kind === "double" && intAsDouble);
        return (takesAny || value.kind === schema.kind) && isWithin(value.value, schema);
      }
      case "enum":
        return identitiesOf(schema.values).has(identityOf(value));
      case "or":
        return not(every(schema.members, (member) => not(inner(member, value))));
      case "and":
        return every(schema.members, (member) => inner(member, value));
      case "not":
        return not(inner(schema.schema, value));
      case "map":
        return value.kind === "map" && testMap(schema, value, inner);
      case "map-of":
        if (value.kind !== "map" || !hasSize(value.entries.length, schema)) return false;
        return every(value.entries, ([key, item]) => {
          return every([inner(schema.key, key), inner(schema.value, item)], (answer) => answer);
        });
      case "vector":
      case "sequential":
      case "set": {
        const kinds = schema.kind === "sequential" ? ["vector", "list"] : [schema.kind];
        if (!("items" in value) || !kinds.includes(value.kind)) return false;
        return (
          hasSize(value.items.length, schema) && every(value.items, (it) => inner(schema.item, it))
        );
      }
      case "tuple":
        if (value.kind !== "vector" || value.items.length !== schema.items.length) return false;
        return every(schema.items, (item, at) => inner(item, value.items[at] ?? value));
      case "multi": {
        const tag = identityOf(valueUnder(value, schema.key) ?? { kind: "nil" });
        const branch =
          schema.branches.find((it) => identityOf(it.tag) === tag)?.schema ?? schema.fallback;
        return branch ? inner(branch, value) : false;
      }
    }
  }

  return test(schema, value, 0);
}

const MOST_STEPS = 100_000;
const DEEPEST = 300;

function testMap(
  schema: MapSchema,
  map: Value & { kind: "map" },
  test: (schema: Schema, value: Value) => Answer,
): Answer {
  const given = new Map(map.entries.map(([key, item]) => [keyName(key), item]));
  if (schema.closed && [...given.keys()].some((key) => !entryOf(schema, key))) return false;
  return every(schema.entries, (entry) => {
    const item = given.get(entry.key);
    return item ? test(entry.schema, item) : entry.optional;
  });
}

export function valueUnder(map: Value, key: string): Value | undefined {
  return map.kind === "map" ? map.entries.find(([name]) => keyName(name) === key)?.[1] : undefined;
}

export function keyName(key: Value): string {
  return key.kind === "keyword" || key.kind === "string" ? key.value : printValue(key);
}

/** The same for equal values, and for no others. */
export function identityOf(value: Value): string {
  if (value.kind === "map") {
    return `{${value.entries
      .map((entry) => entry.map(identityOf).join(" "))
      .sort()
      .join()}}`;
  }
  if (!("items" in value)) return printValue(value);
  const items = value.items.map(identityOf);
  return value.kind === "set" ? `#{${items.sort().join()}}` : `[${items.join()}]`;
}

const identities = new WeakMap<readonly Value[], Set<string>>();

function identitiesOf(values: readonly Value[]): Set<string> {
  const known = identities.get(values) ?? new Set(values.map(identityOf));
  identities.set(values, known);
  return known;
}

function every<Item>(items: readonly Item[], test: (item: Item, index: number) => Answer): Answer {
  let all: Answer = true;
  for (const [index, item] of items.entries()) {
    const answer = test(item, index);
    if (answer === false) return false;
    if (answer === undefined) all = undefined;
  }
  return all;
}

function not(answer: Answer): Answer {
  return answer === undefined ? undefined : !answer;
}
