// `Pick` and `Omit`. Each is a name without a definition, so that it prints as it is written,
// and may select from the map around it.
import { wordIn } from "../syntax/form.js";
import { nearMiss } from "../syntax/near-miss.js";
import type { Span } from "../syntax/source.js";
import { inQuotes } from "../syntax/spelling.js";
import { lazyRef, sketchOf, UNREADABLE, type Scope } from "./malli/registry.js";
import { mergeMaps } from "./merge.js";
import { entryOf, isFaulty, resolved } from "./parts.js";
import { shorten } from "./print.js";
import { refuseSchema } from "./refuse.js";
import type { Entry, MapSchema, Schema, SelectedKey, Selection } from "./schema.js";

export function select(
  by: "Pick" | "Omit",
  from: Schema,
  written: readonly SelectedKey[],
  span: Span,
  scope: Scope,
): Schema {
  const keys = written.map(({ key, span }) => ({ key, span: wordIn(span, key) }));
  const source = from.kind === "ref" && !from.selection ? from.name : "this schema";
  return selectionRef({ by, from, keys }, span, scope, () => {
    const map = asOneMap(from);
    if (isFaulty(resolved(from))) return UNREADABLE;
    if (!map)
      return refuseSchema(
        span,
        `${by} takes the keys of one map, and ${source} is not one.`,
        scope,
      );
    const unknown = keys.filter(({ key }) => !entryOf(map, key));
    for (const key of unknown) refuseKey(key, map, source, scope);
    if (unknown.length > 0) return UNREADABLE;
    const listed = new Set(keys.map(({ key }) => key));
    const entries = map.entries.filter(({ key }) => listed.has(key) === (by === "Pick"));
    // A map that declares no key would let every key through.
    if (entries.length > 0 || map.closed) return { ...map, entries };
    return refuseSchema(span, `${by} leaves no key of ${source}.`, scope);
  });
}

function refuseKey({ key, span }: SelectedKey, map: MapSchema, source: string, scope: Scope): void {
  const all = map.entries.map((entry) => entry.key);
  const meant = nearMiss(key, all);
  const advice = meant
    ? `Did you mean ${inQuotes(meant)}?`
    : `It has ${shorten(all.join(", ")) || "none"}.`;
  refuseSchema(span, `There is no key ${inQuotes(key)} in ${source}. ${advice}`, scope, meant);
}

/** Whether it is written here, or stands behind a name. */
export function isSelection(schema: Schema): boolean {
  const reached = new Set([schema]);
  for (const it of reached) {
    if (it.kind !== "ref") return false;
    if (it.selection) return true;
    reached.add(sketchOf(it));
  }
  return false;
}

/** `Pick<Task, "id"> & { due: instant }` is one map with all of those keys, even where Task is closed. */
export function extend(members: readonly Schema[], span: Span, scope: Scope): Schema {
  const all: Schema = { kind: "and", members };
  return selectionRef({ by: "&", members }, span, scope, () => {
    return members.map(resolved).find(isFaulty) ?? asOneMap(all) ?? all;
  });
}

function selectionRef(selection: Selection, span: Span, scope: Scope, read: () => Schema): Schema {
  const ref = lazyRef({ name: nameFor(selection), selection }, read, (code, fault) => {
    scope.report({ code, span, message: `This schema ${fault}.` });
  });
  if (scope.waiting) scope.waiting.push(ref);
  else ref.resolve();
  return ref;
}

/** What generated types call it. */
function nameFor(selection: Selection): string {
  const from = selection.by === "&" ? selection.members.find(isSelection) : selection.from;
  const name = from?.kind === "ref" ? from.name : "Map";
  return selection.by === "&" ? `${name}AndMore` : `PartOf${name}`;
}

/** A map, or an intersection of maps as one. A key that several declare must fit each. */
export function asOneMap(schema: Schema): MapSchema | undefined {
  const maps: MapSchema[] = [];
  const reached = new Set<Schema>([resolved(schema)]);
  for (const part of reached) {
    if (part.kind === "map") maps.push(part);
    else if (part.kind === "and") for (const member of part.members) reached.add(resolved(member));
    else return undefined;
  }
  if (maps.length === 1) return maps[0];
  const entries = new Map<string, Entry>();
  for (const entry of maps.flatMap((map) => map.entries)) {
    const earlier = entries.get(entry.key);
    entries.set(entry.key, earlier ? bothEntries(earlier, entry) : entry);
  }
  return { ...mergeMaps(maps), entries: [...entries.values()] };
}

function bothEntries(a: Entry, b: Entry): Entry {
  return {
    ...a,
    ...b,
    ...(a.secret && { secret: true }),
    optional: a.optional && b.optional,
    schema: a.schema === b.schema ? a.schema : { kind: "and", members: [a.schema, b.schema] },
  };
}
