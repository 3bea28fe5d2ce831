import { accepts, keyName } from "./accepts.js";
import { jsonEquals } from "./json-equality.js";
import { plain } from "./multi.js";
import { entryOf } from "./parts.js";
import { ANY, type Schema } from "./schema.js";
import { toJson, type Value } from "./value.js";

const MOST_STEPS = 100_000;

/**
 * A value from YAML or JSON, with the keywords, sets and UUIDs that those cannot spell, wherever the
 * schema asks for one. As JSON it stays the same.
 */
export function asDeclared(value: Value, schema: Schema, effort = { steps: 0 }): Value {
  if (++effort.steps > MOST_STEPS) return value;
  const inner = (part: Value, wanted: Schema = ANY): Value => asDeclared(part, wanted, effort);
  const wanted = plain(schema);
  if (wanted.kind === "and") return wanted.members.reduce(inner, value);
  if (wanted.kind === "or") {
    const tries = wanted.members.map((member) => inner(value, member));
    return tries.find((it) => accepts(wanted, it, { intAsDouble: true }) !== false) ?? inner(value);
  }
  if (wanted.kind === "enum") {
    return wanted.values.find((it) => jsonEquals(toJson(it), toJson(value))) ?? value;
  }
  if (value.kind === "map") {
    const entries = value.entries.map(([key, item]): [Value, Value] => {
      if (wanted.kind === "map-of") return [keyOf(key, wanted.key), inner(item, wanted.value)];
      const name = keyName(key);
      const entry = wanted.kind === "map" ? entryOf(wanted, name) : undefined;
      return [{ kind: "keyword", value: name }, inner(item, entry?.schema)];
    });
    return { kind: "map", entries };
  }
  if (value.kind === "vector") {
    const items = value.items.map((item, at) => {
      if (wanted.kind === "tuple") return inner(item, wanted.items[at]);
      return inner(item, "item" in wanted ? wanted.item : ANY);
    });
    const isDistinct = (): boolean =>
      new Set(items.map((item) => JSON.stringify(toJson(item)))).size === items.length;
    return { kind: wanted.kind === "set" && isDistinct() ? "set" : "vector", items };
  }
  if (value.kind === "double" && wanted.kind === "int" && Number.isInteger(value.value)) {
    return { ...value, kind: "int" };
  }
  const { kind } = wanted;
  const isText = kind === "keyword" || kind === "symbol" || kind === "uuid" || kind === "inst";
  if (value.kind !== "string" || !isText) return value;
  return (SHAPES[kind]?.test(value.value) ?? true) ? { kind, value: value.value } : value;
}

const SHAPES: Partial<Record<Value["kind"], RegExp>> = {
  uuid: /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i,
  inst: /^\d{4}(-\d\d|$)/,
};

/** JSON has only strings for keys, so the key 1 is spelt "1". */
function keyOf(key: Value, schema: Schema): Value {
  const text = asDeclared(key, schema);
  if (accepts(schema, text) !== false || !/^-?\d+$/.test(keyName(key))) return text;
  return { kind: "int", value: Number(keyName(key)) };
}
