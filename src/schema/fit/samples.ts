import { accepts, identityOf } from "../accepts.js";
import { isWithin } from "../bounds.js";
import { plain } from "../multi.js";
import { listedValues } from "../parts.js";
import { textsMatching } from "../pattern.js";
import type { MapSchema, NumberSchema, Schema } from "../schema.js";
import type { Value } from "../value.js";

// Small values of a schema, from which counter-examples are built.

const LARGEST = 10_000;
const DEEPEST = 40;
const MOST_STEPS = 20_000;

/** Shared by all the parts of one value, since named schemas can describe enormous ones. */
interface Effort {
  steps: number;
  readonly open: Set<Schema>;
}

const freshEffort = (): Effort => ({ steps: 0, open: new Set() });

export function sampleOf(schema: Schema, effort = freshEffort()): Value | undefined {
  return samplesOf(schema, 1, effort)[0];
}

/** Up to `count` different values. None where the schema is empty, or too hard. */
export function samplesOf(written: Schema, count = 6, effort = freshEffort()): Value[] {
  const schema = plain(written);
  const { open } = effort;
  if (++effort.steps > MOST_STEPS || open.size > DEEPEST || open.has(schema)) return [];
  open.add(schema);
  const values = candidates(schema, count, effort).filter((value) => value !== undefined);
  open.delete(schema);
  if (count === 1) return values.slice(0, 1);
  return [...new Map(values.map((value) => [identityOf(value), value])).values()].slice(0, count);
}

function candidates(
  schema: ReturnType<typeof plain>,
  count: number,
  effort: Effort,
): (Value | undefined)[] {
  const numbered = (
    make: (suffix: string, index: number) => Value | undefined,
  ): (Value | undefined)[] =>
    Array.from({ length: count }, (_, index) => make(index === 0 ? "" : String(index + 1), index));
  const allowed = (values: Value[]): Value[] =>
    values.filter((it) => accepts(schema, it) !== false);
  switch (schema.kind) {
    case "nil":
    case "boolean":
    case "enum":
      return listedValues(schema)?.slice(0, count) ?? [];
    case "any":
    case "opaque":
    case "not":
      return allowed([...ASSORTED, ...samplesOf({ kind: "int" }, count, effort)]);
    case "keyword":
      return numbered((n) => ({
        kind: "keyword",
        value: `${schema.qualified ? "some/" : ""}other${n}`,
      }));
    case "symbol":
      return numbered((n) => ({ kind: "symbol", value: `other${n}` }));
    case "uuid":
      return numbered((n) => ({
        kind: "uuid",
        value: `00000000-0000-4000-8000-${n.padStart(12, "0")}`,
      }));
    case "inst":
      return numbered((_, n) => ({ kind: "inst", value: new Date(n * 1000).toISOString() }));
    case "string":
      return numbered((n) => {
        const length = Math.min(Math.max(4 + n.length, schema.min ?? 0), schema.max ?? Infinity);
        return textOfLength(length, `${n}text`);
      });
    case "pattern":
      return textsMatching(schema.source).map((value) => ({ kind: "string", value }));
    case "int":
    case "double":
    case "number":
      return numbersNear(
        schema,
        Array.from({ length: count }, (_, index) => index + 1),
      );
    case "or":
      return alternatives(schema.members, count, effort);
    case "and":
      return allowed(schema.members.flatMap((member) => samplesOf(member, count + 6, effort)));
    case "map":
      return [mapWith(schema, undefined, effort)];
    case "map-of":
      return numbered((_, extra) => mapOfSize(schema, (schema.min ?? 0) + extra, {}, effort));
    case "vector":
    case "sequential":
    case "set":
      return numbered((_, extra) =>
        collectionOfSize(schema, (schema.min ?? 0) + extra, undefined, effort),
      );
    case "tuple":
      return [tupleWith(schema.items, -1, undefined, effort)];
  }
}

const ASSORTED: Value[] = [
  { kind: "string", value: "text" },
  { kind: "nil" },
  { kind: "keyword", value: "other" },
  { kind: "boolean", value: true },
  { kind: "map", entries: [] },
];

function alternatives(members: readonly Schema[], count: number, effort: Effort): Value[] {
  const values: Value[] = [];
  for (const member of members) {
    if (values.length < count) values.push(...samplesOf(member, count, effort));
  }
  return values;
}

export function textOfLength(length: number, stem = "text"): Value | undefined {
  if (length > LARGEST || length < 0) return undefined;
  return { kind: "string", value: stem.padEnd(Math.ceil(length), "x").slice(0, Math.ceil(length)) };
}

/** The schema's numbers at, beside and between these marks and its own bounds. */
export function numbersNear(
  schema: NumberSchema,
  marks: readonly number[],
): (Value & { kind: "int" | "double" })[] {
  const all = [...marks, schema.min?.value ?? NaN, schema.max?.value ?? NaN].filter(
    Number.isFinite,
  );
  const sorted = all.toSorted((a, b) => a - b);
  const between = sorted.map((mark, at) => (mark + (sorted[at + 1] ?? mark)) / 2);
  const far = all.filter((mark) => Math.abs(mark) > 1e15).flatMap((mark) => [mark * 2, mark / 2]);
  const ints = all.flatMap((mark) => [Math.round(mark), Math.ceil(mark) - 1, Math.floor(mark) + 1]);
  const doubles = [...all.flatMap((mark) => [mark + 0.5, mark - 0.5]), ...between, ...all];
  const ofKind = (
    kind: "int" | "double",
    values: number[],
  ): (Value & { kind: "int" | "double" })[] =>
    [...new Set([...values, ...far])]
      .filter(
        (value) => (schema.kind === kind || schema.kind === "number") && isWithin(value, schema),
      )
      .map((value) => ({ kind, value: value + 0 }));
  return [...ofKind("int", ints), ...ofKind("double", doubles)];
}

/** The required keys alone, and the given entry. */
export function mapWith(
  schema: MapSchema,
  given?: readonly [key: string, value: Value],
  effort = freshEffort(),
): Value | undefined {
  const entries: [Value, Value][] = [];
  for (const { key, optional, schema: part } of schema.entries) {
    if (optional && key !== given?.[0]) continue;
    const value = key === given?.[0] ? given[1] : sampleOf(part, effort);
    if (!value) return undefined;
    entries.push([{ kind: "keyword", value: key }, value]);
  }
  return { kind: "map", entries };
}

export type Collection = Schema & { readonly kind: "vector" | "sequential" | "set" };

export function collectionOfSize(
  schema: Collection,
  size: number,
  first?: Value,
  effort = freshEffort(),
): Value | undefined {
  if (size > (schema.max ?? Infinity)) return undefined;
  const items = fill(schema.item, size, schema.kind === "set", first, effort);
  return items && { kind: schema.kind === "sequential" ? "list" : schema.kind, items };
}

export function mapOfSize(
  schema: Schema & { readonly kind: "map-of" },
  size: number,
  first: { key?: Value; value?: Value } = {},
  effort = freshEffort(),
): Value | undefined {
  if (size > (schema.max ?? Infinity)) return undefined;
  const keys = fill(schema.key, size, true, first.key, effort);
  const values = fill(schema.value, size, false, first.value, effort);
  return (
    keys && values && { kind: "map", entries: keys.map((key, at) => [key, values[at] ?? key]) }
  );
}

export function tupleWith(
  schemas: readonly Schema[],
  index = -1,
  given?: Value,
  effort = freshEffort(),
): Value | undefined {
  const items = schemas.map((schema, at) => (at === index ? given : sampleOf(schema, effort)));
  return items.every((item) => item !== undefined) ? { kind: "vector", items } : undefined;
}

function fill(
  item: Schema,
  size: number,
  distinct: boolean,
  first: Value | undefined,
  effort: Effort,
): Value[] | undefined {
  if (!(size <= LARGEST) || size < 0) return undefined;
  const items = first ? [first] : [];
  // Each item is made anew, so that the effort grows with the value.
  const others =
    distinct && size > items.length ? samplesOf(item, Math.ceil(size) + 1, effort) : [];
  const unused = others.filter((other) => !first || identityOf(other) !== identityOf(first));
  while (items.length < size) {
    const next = distinct ? unused.shift() : sampleOf(item, effort);
    if (!next) return undefined;
    items.push(next);
  }
  return items;
}
