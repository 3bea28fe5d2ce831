import type { Entry, MapSchema, RefSchema, Schema } from "./schema.js";
import type { Value } from "./value.js";

/** The schemas written directly inside this one. A name is not followed. */
export function childrenOf(schema: Schema): readonly Schema[] {
  switch (schema.kind) {
    case "or":
    case "and":
      return schema.members;
    case "not":
      return [schema.schema];
    case "map":
      return schema.entries.map((entry) => entry.schema);
    case "map-of":
      return [schema.key, schema.value];
    case "vector":
    case "sequential":
    case "set":
      return [schema.item];
    case "tuple":
      return schema.items;
    case "multi": {
      const branches = schema.branches.map((branch) => branch.schema);
      return schema.fallback ? [...branches, schema.fallback] : branches;
    }
    default:
      return [];
  }
}

/** What a name stands for. The reader lets no name stand for itself alone, so this ends. */
export function resolved(schema: Schema): Exclude<Schema, RefSchema> {
  let current = schema;
  while (current.kind === "ref") current = current.resolve();
  return current;
}

export function isFaulty(schema: Schema): boolean {
  return schema.kind === "opaque" && schema.faulty === true;
}

export function unionOf(members: readonly Schema[]): Schema {
  const distinct = [...new Set(members)];
  return distinct.length === 1 && distinct[0] ? distinct[0] : { kind: "or", members: distinct };
}

const entriesByKey = new WeakMap<MapSchema, Map<string, Entry>>();

export function entryOf(map: MapSchema, key: string): Entry | undefined {
  if (map.entries.length < 16) return map.entries.find((entry) => entry.key === key);
  const index = entriesByKey.get(map) ?? new Map(map.entries.map((entry) => [entry.key, entry]));
  entriesByKey.set(map, index);
  return index.get(key);
}

/** The map with this entry in place of the one that has its key, or added. */
export function withEntry(map: MapSchema, entry: Entry): MapSchema {
  const entries = entryOf(map, entry.key)
    ? map.entries.map((other) => (other.key === entry.key ? entry : other))
    : [entry, ...map.entries];
  return { ...map, entries };
}

export function withoutEntry(map: MapSchema, key: string): MapSchema {
  return { ...map, entries: map.entries.filter((entry) => entry.key !== key) };
}

/** `map?`, `:map` or `[:map]`: a map of which nothing is said. */
export function isBareMap(map: MapSchema): boolean {
  return map.entries.length === 0 && !map.closed;
}

/** All the values of a schema that lists them. */
export function listedValues(schema: Schema): readonly Value[] | undefined {
  if (schema.kind === "nil") return [{ kind: "nil" }];
  if (schema.kind === "boolean") return [true, false].map((value) => ({ kind: "boolean", value }));
  return schema.kind === "enum" ? schema.values : undefined;
}
