import { unionOf } from "./parts.js";
import type { Entry, MapSchema } from "./schema.js";

/** Malli's `:merge`: the later entry wins, and maps under one key are merged in turn. */
export function mergeMaps(maps: readonly MapSchema[]): MapSchema {
  const entries = new Map<string, Entry>();
  for (const entry of maps.flatMap((map) => map.entries)) {
    const earlier = entries.get(entry.key)?.schema;
    const { schema } = entry;
    const areMaps = earlier?.kind === "map" && schema.kind === "map";
    entries.set(entry.key, areMaps ? { ...entry, schema: mergeMaps([earlier, schema]) } : entry);
  }
  return { kind: "map", entries: [...entries.values()], closed: maps.some((map) => map.closed) };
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
    optional: same.length < maps.length || same.some((entry) => entry.optional),
    schema: unionOf(same.map((entry) => entry.schema)),
  }));
  return { kind: "map", entries, closed: false };
}
