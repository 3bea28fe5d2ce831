import { eitherMap, mergeMaps } from "./merge.js";
import { childrenOf, resolved } from "./parts.js";
import { EMPTY_MAP, type MapSchema, type Schema } from "./schema.js";

const DEEPEST = 8;

/** The keys that a schema of maps speaks of, as one map. Undefined where it allows no map. */
export function flattenToMap(schema: Schema, depth = 0): MapSchema | undefined {
  const target = resolved(schema);
  if (target.kind === "map") return target;
  if (["any", "map-of", "opaque", "not"].includes(target.kind)) return EMPTY_MAP;
  if (!["or", "and", "multi"].includes(target.kind) || depth > DEEPEST) return undefined;
  const parts = childrenOf(target).map((part) => {
    return part.kind === "nil" ? EMPTY_MAP : flattenToMap(part, depth + 1);
  });
  if (!parts.every((part) => part !== undefined)) return undefined;
  return target.kind === "and" ? mergeMaps(parts) : eitherMap(parts);
}
