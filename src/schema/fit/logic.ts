import { accepts } from "../accepts.js";
import { commonNumbers, isNumberSchema } from "../bounds.js";
import { plain, type PlainSchema, type Union } from "../multi.js";
import { entryOf, hasMaps, isBareMap, listedValues, partsWithin, withEntry } from "../parts.js";
import type { MapSchema, Schema } from "../schema.js";
import { areDisjoint } from "./disjoint.js";
import { sampleOf, samplesOf } from "./samples.js";
import { fitBySamples } from "./scalars.js";
import {
  type Compare,
  type Fit,
  FITS,
  shownBy,
  TOO_LITTLE,
  UNDECIDED,
  worstOf,
} from "./verdict.js";

const MOST_PAIRED = 20;

/** The producer gives any of several things. A map that fits two of them keeps the keys of both. */
export function fitUnion({ members }: Union, reader: Schema, compare: Compare): Fit {
  const ofEach = worstOf(members, (member) => compare(member, reader));
  if (ofEach.verdict === "mismatch" || ofEach.verdict === "unproven") return ofEach;
  const withMaps = members.filter(hasMaps);
  if (withMaps.length < 2 || ![...partsWithin(reader)].some(mindsMoreKeys)) return ofEach;
  const pairs = withMaps.slice(0, MOST_PAIRED).flatMap((a, at) => {
    return withMaps.slice(0, at).flatMap((b) => (areDisjoint(a, b) ? [] : [[a, b]]));
  });
  const isRefused = (pair: Schema[]): boolean =>
    ["mismatch", "unproven"].includes(compare({ kind: "and", members: pair }, reader).verdict);
  return pairs.some(isRefused) ? UNDECIDED : ofEach;
}

function mindsMoreKeys(schema: Schema): boolean {
  if (schema.kind === "or") return schema.members.filter(hasMaps).length > 1;
  return schema.kind === "map" ? schema.closed : schema.kind === "map-of";
}

/** The reader takes any of several things. */
export function fitIntoUnion(producer: PlainSchema, reader: Union, compare: Compare): Fit {
  const members = reader.members.filter((member) => !areDisjoint(producer, member));
  const fits = members.map((member) => compare(producer, member));
  const best = (verdict: Fit["verdict"]): Fit | undefined =>
    fits.find((it) => it.verdict === verdict);
  const settled =
    best("fits") ?? best("int-as-double") ?? (fits.length === 1 ? fits[0] : undefined);
  if (settled) return settled;
  const cases = producer.kind === "map" && members.length > 0 ? casesOf(producer) : undefined;
  if (cases) return worstOf(cases, (one) => compare(one, reader));
  const refused = fits.flatMap((fit) => (fit.verdict === "mismatch" ? fit.value : []));
  return best("unproven") ?? fitBySamples(producer, reader, refused);
}

/** The map split by the first of its keys that is itself one of several things. */
function casesOf(map: MapSchema): MapSchema[] | undefined {
  for (const entry of map.entries) {
    const schema = plain(entry.schema);
    const listed = listedValues(schema)?.map((value): Schema => ({
      kind: "enum",
      values: [value],
    }));
    const cases = schema.kind === "or" ? schema.members : listed;
    if (cases && cases.length > 1)
      return cases.map((one) => withEntry(map, { ...entry, schema: one }));
  }
  return undefined;
}

/** The reader takes all but something. */
export function fitOutside(producer: PlainSchema, refused: Schema, compare: Compare): Fit {
  if (areDisjoint(producer, refused)) return FITS;
  if (producer.kind === "not" && compare(refused, producer.schema).verdict === "fits") return FITS;
  if (saysLittle(producer)) return TOO_LITTLE;
  return fitBySamples(producer, { kind: "not", schema: refused }, samplesOf(refused));
}

function saysLittle(schema: PlainSchema): boolean {
  if (schema.kind === "string") return schema.min === undefined && schema.max === undefined;
  return schema.kind === "map" ? isBareMap(schema) : schema.kind === "any" || schema.kind === "not";
}

/** The producer gives what is several things at once. */
export function fitIntersection(producer: Union, reader: Schema, compare: Compare): Fit {
  const parts = producer.members.map(plain);
  // What one member declares is there, though another says nothing of it.
  const hasOthers = parts.some((part) => part.kind === "map-of" || "enforcer" in part);
  const members = combined(
    parts.map((part) => (hasOthers && part.kind === "map" ? { open: "implied", ...part } : part)),
  );
  const [only] = members;
  if (only && members.length === 1) return compare(only, reader);
  const fits = members.map((member) => compare(member, reader));
  const settled = fits.find(({ verdict }) => verdict === "fits" || verdict === "int-as-double");
  if (settled) return settled;
  if (areDisjoint(producer, reader)) return shownBy(sampleOf(producer));
  const shown = fits.find((fit) => fit.verdict === "mismatch" && accepts(producer, fit.value));
  return shown ?? UNDECIDED;
}

function combined(members: PlainSchema[]): PlainSchema[] {
  const result: PlainSchema[] = [];
  for (const member of members) {
    const at = result.findIndex((other) => both(other, member));
    const other = result[at];
    if (other) result[at] = both(other, member) ?? other;
    else result.push(member);
  }
  return result;
}

const NO_VALUE: PlainSchema = { kind: "enum", values: [] };

/** One schema for two, where that is simple. */
function both(a: PlainSchema, b: PlainSchema): PlainSchema | undefined {
  if (isNumberSchema(a) && isNumberSchema(b)) return commonNumbers(a, b);
  if (a.kind === "string" && b.kind === "string") {
    const [min, max] = [
      Math.max(a.min ?? 0, b.min ?? 0),
      Math.min(a.max ?? Infinity, b.max ?? Infinity),
    ];
    return min > max
      ? NO_VALUE
      : { kind: "string", ...(min > 0 && { min }), ...(max < Infinity && { max }) };
  }
  if (a.kind === "enum") return { ...a, values: a.values.filter((it) => accepts(b, it) !== false) };
  if (b.kind === "enum") return both(b, a);
  if (a.kind === "vector" && b.kind === "vector" && hasMaps(a) && hasMaps(b)) {
    const [min, max] = [
      Math.max(a.min ?? 0, b.min ?? 0),
      Math.min(a.max ?? Infinity, b.max ?? Infinity),
    ];
    const item: Schema = { kind: "and", members: [a.item, b.item] };
    return min > max ? NO_VALUE : { kind: "vector", item, min, ...(max < Infinity && { max }) };
  }
  if (a.kind !== "map" || b.kind !== "map" || a.closed || b.closed) return undefined;
  return b.entries.reduce(
    (map, entry) => {
      const other = entryOf(map, entry.key);
      if (!other) return withEntry(map, entry);
      const schema: Schema = { kind: "and", members: [other.schema, entry.schema] };
      return withEntry(map, { ...entry, optional: entry.optional && other.optional, schema });
    },
    b.open ? { ...a, open: b.open } : a,
  );
}
