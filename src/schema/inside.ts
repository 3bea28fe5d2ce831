import { plain } from "./multi.js";
import { entryOf, isBareMap, isFaulty } from "./parts.js";
import type { Schema } from "./schema.js";

/** What a key leads to, in the values of a schema that have it. */
export interface Inside {
  readonly schemas: readonly Schema[];
  /** Whether every value has it. */
  readonly isSure: boolean;
  /** The keys that are declared there. */
  readonly keys: readonly string[];
}

const NOTHING: Inside = { schemas: [], isSure: false, keys: [] };
const UNKNOWN: Inside = { ...NOTHING, schemas: [{ kind: "any" }] };
const DEEPEST = 20;

/** At the top, a cell is shown only the keys that it declares. */
export function insideOf(written: Schema, key: string, isTop: boolean, depth = 0): Inside {
  const schema = plain(written);
  const index = /^(0|[1-9]\d*)$/.test(key) ? Number(key) : undefined;
  if (isFaulty(schema)) return { schemas: [schema], isSure: true, keys: [] };
  switch (schema.kind) {
    case "map": {
      if (!isTop && isBareMap(schema)) return UNKNOWN;
      const entry = entryOf(schema, key);
      const keys = schema.entries.map((it) => it.key);
      return { schemas: entry ? [entry.schema] : [], isSure: entry?.optional === false, keys };
    }
    case "map-of":
      return { ...NOTHING, schemas: [schema.value] };
    case "vector":
    case "sequential":
    case "set":
      if (index === undefined) return NOTHING;
      return { schemas: [schema.item], isSure: index < (schema.min ?? 0), keys: [] };
    case "tuple": {
      const item = index === undefined ? undefined : schema.items[index];
      return item ? { schemas: [item], isSure: true, keys: [] } : NOTHING;
    }
    case "or":
    case "and": {
      if (depth > DEEPEST) return UNKNOWN;
      const members = schema.members.map((member) => insideOf(member, key, false, depth + 1));
      return (schema.kind === "and" && members.find(({ isSure }) => isSure)) || either(members);
    }
    case "any":
    case "opaque":
    case "not":
      return UNKNOWN;
    default:
      return NOTHING;
  }
}

export function either(all: readonly Inside[]): Inside {
  return {
    schemas: [...new Set(all.flatMap(({ schemas }) => schemas))],
    isSure: all.every(({ isSure }) => isSure),
    keys: [...new Set(all.flatMap(({ keys }) => keys))],
  };
}
