// Holds a result to its `RestOf` marks. The checker relies on the rest being there, unchanged.
import { declaredPart } from "../../schema/declared.js";
import { isPlainObject, jsonEquals } from "../../schema/json-equality.js";
import { plain } from "../../schema/multi.js";
import { entryOf } from "../../schema/parts.js";
import { restsIn } from "../../schema/rest.js";
import type { MapSchema, Schema } from "../../schema/schema.js";
import { isValid } from "../../schema/valid.js";
import { inQuotes } from "../../syntax/spelling.js";
import { own, put, type Data } from "../data.js";
import { fingerprintOf } from "./fingerprint.js";
import type { Fault } from "./shape.js";

/** The changes, which fit the schema, with only the rest that they may carry; or the first fault. */
export function readRests(
  schema: MapSchema,
  changes: Data,
  input: Data,
): { data: Data; fault?: Fault } {
  const sources = new Map<MapSchema, Sources>();
  const fits = (part: Schema, value: unknown): boolean =>
    isValid(part, value) && faultIn(part, value, "") === undefined;

  function faultIn(written: Schema, value: unknown, place: string): string | undefined {
    if (typeof value !== "object" || value === null || restsIn(written).length === 0) return;
    const part = plain(written);
    if (part.kind === "and") return first(part.members, (member) => faultIn(member, value, place));
    if (part.kind === "or") {
      const members = part.members.filter((member) => isValid(member, value));
      const faults = members.map((member) => faultIn(member, value, place));
      return faults.includes(undefined) ? undefined : faults[0];
    }
    if (part.kind === "map" && part.restOf) {
      const known = sources.get(part) ?? new Sources(part, part.restOf, input);
      sources.set(part, known);
      const fault = known.faultOf(value as Data);
      if (fault !== undefined) return `${inQuotes(place)} ${fault}`;
    }
    return first(Object.entries(value), ([key, item]) => {
      const inner = schemaUnder(part, key);
      return inner && faultIn(inner, item, place + (Array.isArray(value) ? `[${key}]` : `.${key}`));
    });
  }

  const data = { ...changes };
  for (const { key, schema: declared } of schema.entries) {
    const value = own(changes, key);
    if (value === undefined || restsIn(declared).length === 0) continue;
    const message = faultIn(declared, value, key);
    if (message !== undefined) return { data, fault: { key, message } };
    put(data, key, declaredPart(declared, value, fits));
  }
  return { data };
}

/** The rests that one map of the output may carry. Rows may be dropped, repeated or sorted. */
class Sources {
  private readonly byPrint = new Map<string, Data[]>();

  constructor(
    private readonly map: MapSchema,
    private readonly path: readonly string[],
    input: Data,
  ) {
    const mapsIn = (values: unknown[]): Data[] => values.flat(Infinity).filter(isPlainObject);
    const sources = path.reduce((maps, key) => mapsIn(maps.map((it) => own(it, key))), [input]);
    for (const rest of sources.map((source) => this.restOf(source))) {
      const print = fingerprintOf(rest);
      const alike = this.byPrint.get(print);
      if (alike) alike.push(rest);
      else this.byPrint.set(print, [rest]);
    }
  }

  /** Goes on from the row's place. */
  faultOf(row: Data): string | undefined {
    const rest = this.restOf(row);
    if (this.byPrint.get(fingerprintOf(rest))?.some((it) => jsonEquals(it, rest))) return undefined;
    const lead = `must carry the rest of a map in the input's ${inQuotes(this.path.join("."))}`;
    const [nearest] = [...this.byPrint.values()]
      .flat()
      .map((source) => differences(source, rest))
      .sort((a, b) => a.length - b.length);
    return `${lead}, but ${nearest ? `it ${nearest.slice(0, 3).join(", ")}` : "there is none"}`;
  }

  private restOf(row: Data): Data {
    return Object.fromEntries(Object.entries(row).filter(([key]) => !entryOf(this.map, key)));
  }
}

function differences(source: Data, rest: Data): string[] {
  return Object.keys({ ...source, ...rest }).flatMap((key) => {
    if (jsonEquals(own(source, key), own(rest, key))) return [];
    if (!Object.hasOwn(rest, key)) return `lacks ${inQuotes(key)}`;
    return `${Object.hasOwn(source, key) ? "changes" : "adds"} ${inQuotes(key)}`;
  });
}

function schemaUnder(schema: Schema, key: string): Schema | undefined {
  if (schema.kind === "map") return entryOf(schema, key)?.schema;
  if (schema.kind === "map-of") return schema.value;
  if (schema.kind === "tuple") return schema.items[Number(key)];
  return "item" in schema ? schema.item : undefined;
}

function first<Item>(
  items: Iterable<Item>,
  faultOf: (item: Item) => string | undefined,
): string | undefined {
  for (const item of items) {
    const fault = faultOf(item);
    if (fault !== undefined) return fault;
  }
  return undefined;
}
