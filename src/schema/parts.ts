import type { RefSchema, Schema } from "./schema.js";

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
