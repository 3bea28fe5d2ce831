import { childrenOf, entryOf, resolved, unionOf } from "./parts.js";
import { EMPTY_MAP, type Entry, type MapSchema, type Schema } from "./schema.js";

/** Malli's `:merge`: the later entry wins, and maps under one key are merged in turn. */
export function mergeMaps(maps: readonly MapSchema[]): MapSchema {
  const entries = new Map<string, Entry>();
  for (const entry of maps.flatMap((map) => map.entries)) {
    const { schema: earlier, secret } = entries.get(entry.key) ?? {};
    const { schema } = entry;
    const areMaps = earlier?.kind === "map" && schema.kind === "map";
    const merged = areMaps ? { ...entry, schema: mergeMaps([earlier, schema]) } : entry;
    entries.set(entry.key, secret ? { secret, ...merged } : merged);
  }
  const closed = maps.some((map) => map.closed);
  return { kind: "map", entries: [...entries.values()], closed, ...(!closed && marksOf(maps)) };
}

/** What any of these says of the keys that it does not declare. */
function marksOf(maps: readonly MapSchema[]): Pick<MapSchema, "open" | "restOf"> {
  const { open } = maps.findLast((map) => map.open) ?? {};
  const { restOf } = maps.findLast((map) => map.restOf) ?? {};
  return { ...(open && { open }), ...(restOf && { restOf }) };
}

/** One map for a value that is any of these: a key is required only where all require it. */
export function eitherMap(maps: readonly MapSchema[]): MapSchema {
  if (maps.length === 1 && maps[0]) return maps[0];
  const byKey = new Map<string, [Entry, ...Entry[]]>();
  for (const entry of maps.flatMap((map) => map.entries)) {
    const same = byKey.get(entry.key);
    if (same) same.push(entry);
    else byKey.set(entry.key, [entry]);
  }
  const entries = [...byKey.values()].map((same) => ({
    ...same[0],
    ...(same.some((entry) => entry.secret) && { secret: true }),
    optional: same.length < maps.length || same.some((entry) => entry.optional),
    schema: unionOf(same.map((entry) => entry.schema)),
  }));
  return { kind: "map", entries, closed: false, ...marksOf(maps) };
}

const DEEPEST = 8;

/** The keys that a schema of maps speaks of, as one map. Undefined where it allows no map. */
export function flattenToMap(schema: Schema, depth = 0): MapSchema | undefined {
  const target = resolved(schema);
  if (target.kind === "map") return target;
  if (target.kind === "opaque" && target.enforcer) return target.enforcer.keys();
  if (["any", "map-of", "opaque", "not"].includes(target.kind)) return EMPTY_MAP;
  if (!["or", "and", "multi"].includes(target.kind) || depth > DEEPEST) return undefined;
  const parts = childrenOf(target).map((part) => {
    return part.kind === "nil" ? EMPTY_MAP : flattenToMap(part, depth + 1);
  });
  if (!parts.every((part) => part !== undefined)) return undefined;
  if (target.kind !== "and") return eitherMap(parts);
  // An opaque part only names keys, so it must not replace what another says of them.
  const said = mergeMaps(parts.filter((_, at) => target.members[at]?.kind !== "opaque"));
  const all = mergeMaps(parts);
  return { ...all, entries: all.entries.map((entry) => entryOf(said, entry.key) ?? entry) };
}
