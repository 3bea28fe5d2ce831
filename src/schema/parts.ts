import type { Entry, MapSchema, MultiSchema, RefSchema, Schema } from "./schema.js";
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

/** As `childrenOf`, with what a `Pick` or an `Omit` is written of. */
export function writtenPartsOf(schema: Schema): readonly Schema[] {
  const selection = schema.kind === "ref" && schema.selection;
  if (!selection) return childrenOf(schema);
  return selection.by === "&" ? selection.members : [selection.from];
}

/** A copy with other schemas directly inside it. */
export function withChildren(schema: Schema, change: (child: Schema) => Schema): Schema {
  const inner = <Part extends { schema: Schema }>(part: Part): Part => {
    return { ...part, schema: change(part.schema) };
  };
  switch (schema.kind) {
    case "or":
    case "and":
      return { ...schema, members: schema.members.map(change) };
    case "not":
      return inner(schema);
    case "map":
      return { ...schema, entries: schema.entries.map(inner) };
    case "map-of":
      return { ...schema, key: change(schema.key), value: change(schema.value) };
    case "tuple":
      return { ...schema, items: schema.items.map(change) };
    case "multi": {
      const { branches, fallback } = schema;
      return {
        ...schema,
        branches: branches.map(inner),
        ...(fallback && { fallback: change(fallback) }),
      };
    }
    default:
      return "item" in schema ? { ...schema, item: change(schema.item) } : schema;
  }
}

/** The schema and every one inside it, at any depth and behind any name. */
export function partsWithin(root: Schema): Set<Schema> {
  const reached = new Set([root]);
  for (const schema of reached) {
    for (const part of schema.kind === "ref" ? [schema.resolve()] : childrenOf(schema))
      reached.add(part);
  }
  return reached;
}

/** Whether it declares the keys of some map, so that a run may leave other keys out. */
export function hasMaps(schema: Schema): boolean {
  return [...partsWithin(schema)].some((part) => part.kind === "map" && part.entries.length > 0);
}

export function hasNames(schema: Schema): boolean {
  return schema.kind === "ref" || childrenOf(schema).some(hasNames);
}

/** What a name stands for. The reader lets no name stand for itself alone, so this ends. */
export function resolved(schema: Schema): Exclude<Schema, RefSchema> {
  let current = schema;
  while (current.kind === "ref") current = current.resolve();
  return current;
}

/** The map that a `Pick` or an `Omit` makes. Any other schema is left as it is. */
export function withoutSelection(schema: Schema): Schema {
  return schema.kind === "ref" && schema.selection ? schema.resolve() : schema;
}

/** The doc of a named schema, or of the one that it is another name for. */
export function docOf(schema: Schema): string | undefined {
  return schema.kind === "ref" ? (schema.doc ?? docOf(schema.resolve())) : undefined;
}

export function brandOf(schema: Schema): string | undefined {
  const target: Schema = resolved(schema);
  return target.brand;
}

/** A name is followed, since it stands for the schema without this brand. */
export function withBrand(schema: Schema, brand: string | undefined): Schema {
  return brand === undefined || brand === brandOf(schema) ? schema : { ...resolved(schema), brand };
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
  return map.entries.length === 0 && !map.closed && !map.restOf;
}

/** Whether its values may have keys that it does not declare. */
export function keepsOtherKeys(map: MapSchema): boolean {
  return !map.closed && (isBareMap(map) || map.open !== undefined || map.restOf !== undefined);
}

/** All the values of a schema that lists them. */
export function listedValues(schema: Schema): readonly Value[] | undefined {
  if (schema.kind === "nil") return [{ kind: "nil" }];
  if (schema.kind === "boolean") return [true, false].map((value) => ({ kind: "boolean", value }));
  return schema.kind === "enum" ? schema.values : undefined;
}

/** The branches as the members of a union: each with its tag among its keys. */
export function membersOfMulti({ key, branches, fallback }: MultiSchema): Schema[] {
  const members = branches.map(({ tag, schema }): Schema => {
    const entry: Entry = { key, optional: false, schema: { kind: "enum", values: [tag] } };
    if (schema.kind === "map") return withEntry(schema, entry);
    return { kind: "and", members: [{ kind: "map", entries: [entry], closed: false }, schema] };
  });
  return fallback ? [...members, fallback] : members;
}

/** With what each name stands for in its place. One that comes again, or very deep, stays a name. */
export function writtenOut(root: Schema): Schema {
  const met = new Set<Schema>();
  const write = (schema: Schema): Schema => {
    if (schema.kind !== "ref") return withChildren(schema, write);
    const target = schema.resolve();
    if (met.has(target) || met.size >= MOST_WRITTEN_OUT) return schema;
    met.add(target);
    return write(target);
  };
  return write(root);
}

const MOST_WRITTEN_OUT = 50;

/** What a schema declares at the end of these keys, through any list or union on the way. */
export function fieldAt(root: Schema, keys: readonly string[]): Entry | undefined {
  let field: Entry = { key: "", optional: false, schema: root };
  for (const key of keys) {
    const reached = new Set([field.schema]);
    const entries: (Entry | undefined)[] = [];
    for (const schema of reached) {
      if (schema.kind === "map") entries.push(entryOf(schema, key));
      else for (const part of insideOf(schema)) reached.add(part);
    }
    const declared = entries.filter((entry) => entry !== undefined);
    if (declared.length === 0) return undefined;
    const optional = entries.some((entry) => entry?.optional ?? true);
    field = { key, optional, schema: unionOf(declared.map(({ schema }) => schema)) };
  }
  return field;
}

function insideOf(schema: Schema): readonly Schema[] {
  if (schema.kind === "ref") return [schema.resolve()];
  return schema.kind === "multi" ? membersOfMulti(schema) : childrenOf(schema);
}
