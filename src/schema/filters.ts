import { accepts } from "./accepts.js";
import { commonNumbers, hasSize, isNumberSchema, isWithin } from "./bounds.js";
import { plain, type PlainSchema } from "./multi.js";
import {
  entryOf,
  isBareMap,
  isFaulty,
  listedValues,
  unionOf,
  withEntry,
  withoutEntry,
} from "./parts.js";
import { type Bound, NIL, type Schema, type Size } from "./schema.js";
import { toJson, type Value } from "./value.js";

/** A test on a key's value, as what it leaves of a schema. It may leave too much, never too little. */
export interface Filter {
  /** Whether an absent key passes. */
  readonly passesAbsent: boolean;
  /** Undefined where no value passes; the same object where nothing is learnt. */
  readonly apply: (schema: Schema) => Schema | undefined;
}

const NIL_VALUE: Value = { kind: "nil" };
const MOST_STEPS = 2000;

export function isPresent(present: boolean): Filter {
  return { passesAbsent: !present, apply: (schema) => (present ? schema : undefined) };
}

/** At run time values are JSON, where `:paid` equals "paid" and 1 equals 1.0. */
export function isAmong(values: readonly Value[]): Filter {
  const passes = (value: Value): boolean => values.some((it) => toJson(it) === toJson(value));
  return filterOf(passes, (schema) => {
    const left = values.flatMap((value) => {
      return spellingsOf(value).find((spelling) => accepts(schema, spelling) !== false) ?? [];
    });
    return left.length > 0 ? { kind: "enum", values: left } : undefined;
  });
}

export function isNotAmong(values: readonly Value[]): Filter {
  return filterOf(
    (value) => !values.some((it) => toJson(it) === toJson(value)),
    (schema) => {
      const fresh = values.flatMap((value) => {
        return spellingsOf(value).find((spelling) => accepts(schema, spelling) !== false) ?? [];
      });
      if (fresh.length === 0) return schema;
      const refused: Schema = { kind: "enum", values: fresh };
      if (schema.kind === "not") return { kind: "not", schema: unionOf([schema.schema, refused]) };
      const others: Schema = { kind: "not", schema: refused };
      if (schema.kind === "any") return others;
      // A hole in a range or a text would only make its fit undecidable.
      return schema.kind === "keyword"
        ? { kind: "and", members: [schema, others] }
        : withoutEnds(schema, fresh);
    },
    (schema) => values.flatMap(spellingsOf).every((value) => accepts(schema, value) === false),
  );
}

function withoutEnds(schema: PlainSchema, values: readonly Value[]): Schema {
  const excludes = (end: unknown): boolean => values.some((value) => toJson(value) === end);
  if (schema.kind === "string" && excludes(""))
    return { ...schema, min: Math.max(1, schema.min ?? 0) };
  if (!isNumberSchema(schema)) return schema;
  const open = (bound?: Bound): Bound | undefined =>
    bound && excludes(bound.value) ? { ...bound, exclusive: true } : bound;
  const [min, max] = [open(schema.min), open(schema.max)];
  return min === schema.min && max === schema.max ? schema : { ...schema, min, max };
}

export interface Range {
  readonly min?: Bound;
  readonly max?: Bound;
}

/** A number in this range; with `orOther`, also anything that is no number. */
export function isInRange(range: Range, orOther: boolean): Filter {
  return filterOf(
    (value) =>
      value.kind === "int" || value.kind === "double" ? isWithin(value.value, range) : orOther,
    (schema) => {
      if (isNumberSchema(schema)) return commonNumbers(schema, { kind: "number", ...range });
      return orOther || isVague(schema) ? schema : undefined;
    },
  );
}

/** Nil counts as empty. */
export function hasCount({ min = 0, max = Infinity }: Size): Filter {
  return filterOf(
    (value) => value.kind !== "nil" || hasSize(0, { min, max }),
    (schema) => {
      if (schema.kind === "any") return min > 0 ? { kind: "not", schema: NIL } : schema;
      const { kind } = schema;
      const isCounted =
        kind === "string" ||
        kind === "map-of" ||
        kind === "vector" ||
        kind === "sequential" ||
        kind === "set";
      if (!isCounted) return schema;
      const [least, most] = [Math.max(min, schema.min ?? 0), Math.min(max, schema.max ?? Infinity)];
      if (least > most) return undefined;
      return { ...schema, ...(least > 0 && { min: least }), ...(most < Infinity && { max: most }) };
    },
  );
}

/** The filter applied to what a map has under this key. Anything but a map has nothing there. */
export function under(key: string, filter: Filter): Filter {
  const { passesAbsent } = filter;
  return filterOf(
    (value) => value.kind === "map" || passesAbsent,
    (schema) => {
      if (schema.kind !== "map")
        return passesAbsent || isVague(schema) || schema.kind === "map-of" ? schema : undefined;
      const entry = entryOf(schema, key);
      if (!entry) return passesAbsent || isBareMap(schema) ? schema : undefined;
      const left = filter.apply(entry.schema);
      const optional = entry.optional && passesAbsent;
      if (left === entry.schema && optional === entry.optional) return schema;
      if (left) return withEntry(schema, { ...entry, optional, schema: left });
      if (!optional) return undefined;
      return schema.entries.length > 1 ? withoutEntry(schema, key) : schema;
    },
  );
}

/** Whether a map has this key. Of a set or an array, which may have it as an item, nothing is learnt. */
export function holding(key: string, holds: boolean): Filter {
  const ofMaps = under(key, isPresent(holds));
  return filterOf(
    (value) => value.kind === "map" || "items" in value || !holds,
    (schema) => ("item" in schema || "items" in schema ? schema : ofMaps.apply(schema)),
  );
}

function filterOf(
  passes: (value: Value) => boolean,
  narrow: (schema: PlainSchema) => Schema | undefined,
  /** Whether an `:and` is narrowed already. A loop must not make it grow on every round. */
  isNarrowed: (schema: Schema) => boolean = () => false,
): Filter {
  const apply = (written: Schema, effort: { steps: number }): Schema | undefined => {
    const schema = plain(written);
    if (isFaulty(schema) || ++effort.steps > MOST_STEPS) return written;
    const values = listedValues(schema);
    if (values) {
      const left = values.filter(passes);
      if (left.length === values.length) return written;
      return left.length > 0 ? { kind: "enum", values: left } : undefined;
    }
    if (schema.kind !== "or" && schema.kind !== "and") {
      const left = narrow(schema);
      return left === schema ? written : left;
    }
    if (schema.kind === "and" && isNarrowed(schema)) return written;
    const members = schema.members.map((member) => apply(member, effort));
    if (members.every((member, at) => member === schema.members[at])) return written;
    const left = members.filter((member) => member !== undefined);
    if (schema.kind === "or") return left.length > 0 ? unionOf(left) : undefined;
    return left.length === members.length ? { kind: "and", members: left } : undefined;
  };
  return { passesAbsent: passes(NIL_VALUE), apply: (schema) => apply(schema, { steps: 0 }) };
}

function isVague({ kind }: Schema): boolean {
  return kind === "any" || kind === "not" || kind === "opaque";
}

function spellingsOf(value: Value): Value[] {
  if (!("value" in value) || value.kind === "boolean") return [value];
  const json = value.value;
  if (typeof json === "string") {
    const kinds = ["keyword", "string", "symbol", "uuid", "inst"] as const;
    return [value, ...kinds.map((kind) => ({ kind, value: json }))];
  }
  return [
    value,
    { kind: Number.isInteger(json) && value.kind === "double" ? "int" : "double", value: json },
  ];
}
