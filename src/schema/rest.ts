// A map in a cell's output may carry the rest of a map in its input: all the keys that it does not declare.
import { eitherMap, flattenToMap } from "./merge.js";
import { plain } from "./multi.js";
import { entryOf, isBareMap, partsWithin, unionOf, withChildren } from "./parts.js";
import { printSchema } from "./print.js";
import { ANY, EMPTY_MAP, type MapSchema, type Schema } from "./schema.js";

type Path = readonly string[];

const pathsBySchema = new WeakMap<Schema, Path[]>();

/** The places in the input whose rest some map of this schema carries. */
export function restsIn(schema: Schema): readonly Path[] {
  const paths =
    pathsBySchema.get(schema) ??
    [...partsWithin(schema)].flatMap((it) => (it.kind === "map" && it.restOf ? [it.restOf] : []));
  pathsBySchema.set(schema, paths);
  return paths;
}

/** A copy in which each map is what `change` makes of it, also behind names. */
function withMaps(root: Schema, change: (map: MapSchema) => Schema): Schema {
  const targets = new Map<Schema, Schema>();
  const convert = (schema: Schema): Schema => {
    if (schema.kind !== "ref") {
      const copy = withChildren(schema, convert);
      return copy.kind === "map" ? change(copy) : copy;
    }
    const resolve = (): Schema => {
      const target = targets.get(schema.resolve()) ?? convert(schema.resolve());
      targets.set(schema.resolve(), target);
      return target;
    };
    return { ...schema, resolve };
  };
  return convert(root);
}

/** The schema with the rests that it takes from under one key of the input taken from under another. */
export function withRestsMoved(schema: Schema, from: string, to: string): Schema {
  if (restsIn(schema).length === 0) return schema;
  return withMaps(schema, (map) =>
    map.restOf?.[0] === from ? { ...map, restOf: map.restOf.with(0, to) } : map,
  );
}

/** The input of a cell that hands on what lies under this key. It must be shown all of that. */
export function showingWhole(input: MapSchema, key: string): MapSchema {
  const open = (map: MapSchema): MapSchema =>
    map.closed || map.open || isBareMap(map) ? map : { ...map, open: "handed-on" };
  const entries = input.entries.map((entry) => {
    return entry.key === key ? { ...entry, schema: withMaps(entry.schema, open) } : entry;
  });
  return { ...input, entries };
}

/** A cell's input without what it is only shown so as to hand it on. */
export function withoutHandedOn(input: MapSchema): MapSchema {
  const shut = ({ open, ...map }: MapSchema): MapSchema =>
    open && open !== "handed-on" ? { ...map, open } : map;
  const isHandedOn = (it: Schema): boolean => it.kind === "map" && it.open === "handed-on";
  if (![...partsWithin(input)].some(isHandedOn)) return input;
  const entries = input.entries.map((entry) => ({
    ...entry,
    schema: withMaps(entry.schema, shut),
  }));
  return { ...input, entries };
}

const UNKNOWN_MAP: MapSchema = { ...EMPTY_MAP, open: "implied" };

/** The maps to which these keys may lead. Lists on the way are gone through. */
export function mapsAt(root: Schema, path: Path): MapSchema[] {
  const reached = new Set([root]);
  const maps: MapSchema[] = [];
  for (const written of reached) {
    const schema = plain(written);
    if (schema.kind === "or") for (const member of schema.members) reached.add(member);
    else if (schema.kind === "tuple") for (const item of schema.items) reached.add(item);
    else if ("item" in schema) reached.add(schema.item);
    else if (schema.kind === "map") maps.push(isBareMap(schema) ? UNKNOWN_MAP : schema);
    else if (schema.kind === "and") {
      const lists = schema.members.map(plain).filter((member) => "item" in member);
      if (lists.length === 1 && lists[0]) reached.add(lists[0]);
      else maps.push({ ...(flattenToMap(schema) ?? EMPTY_MAP), open: "implied" });
    } else if (["any", "not", "opaque", "map-of"].includes(schema.kind)) maps.push(UNKNOWN_MAP);
  }
  const [key, ...further] = path;
  if (key === undefined) return maps;
  return maps.flatMap((map) => {
    const inner = entryOf(map, key)?.schema ?? (map.open ? ANY : undefined);
    return inner ? mapsAt(inner, further) : [];
  });
}

const MOST_ALTERNATIVES = 16;

/** The schema with each rest spelt out, from the maps that `sourcesAt` says it may be the rest of. */
export function withRests(schema: Schema, sourcesAt: (path: Path) => MapSchema[]): Schema {
  return withMaps(schema, (map) => {
    if (!map.restOf) return map;
    const whole = sourcesAt(map.restOf).map(({ entries, open }): MapSchema => {
      const rest = entries.filter(({ key }) => !entryOf(map, key));
      return { ...EMPTY_MAP, entries: [...rest, ...map.entries], ...(open && { open }) };
    });
    const distinct = [...new Map(whole.map((one) => [printSchema(one), one])).values()];
    if (distinct.length === 0) return { ...EMPTY_MAP, entries: map.entries };
    return distinct.length > MOST_ALTERNATIVES ? eitherMap(distinct) : unionOf(distinct);
  });
}
