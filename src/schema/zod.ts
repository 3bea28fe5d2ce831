import { IsDate, IsDateTime } from "typebox/format";
import * as z from "zod";
import { jsonEquals } from "./json-equality.js";
import { partsWithin, resolved } from "./parts.js";
import { matcherOf, PATTERN_MILLISECONDS } from "./pattern.js";
import type { Enforcer, MapSchema, MultiSchema, NumberSchema, Schema, Size } from "./schema.js";
import { toJson, type Value } from "./value.js";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const INSTANT = /^\d{4}(-\d\d(-\d\d(T\d\d(:\d\d(:\d\d(\.\d+)?)?)?(Z|[+-]\d\d:\d\d)?)?)?)?$/;

const FITS_NONE = "fits none of the alternatives";

const made = new WeakMap<Schema, z.ZodType>();

/** The validator of a schema's values as JSON. Throws on a pattern that JavaScript cannot read. */
export function toZod(schema: Schema): z.ZodType {
  let validator = made.get(schema);
  if (!validator) {
    validator = make(schema);
    made.set(schema, validator);
  }
  return validator;
}

export function fitsZod(schema: Schema, value: unknown): boolean {
  return z.validate(toZod(schema), value);
}

export const MOST_ISSUES = 100;

/** What is wrong with a value. Zod would list every fault, of which a long list may have millions. */
export function issuesOf(written: Schema, value: unknown): z.core.$ZodIssue[] {
  if (fitsZod(written, value)) return [];
  const schema = resolved(written);
  if (schema.kind === "or") {
    const [only, another] = schema.members.filter(({ kind }) => kind !== "nil");
    if (only && !another) return issuesOf(only, value);
    return [{ code: "invalid_union", errors: [], path: [], input: value, message: FITS_NONE }];
  }
  const issues: z.core.$ZodIssue[] = [];
  for (const [step, part, item] of partsOf(schema, value)) {
    const missing = { code: "invalid_type", expected: "nonoptional", message: "missing" } as const;
    const found = item === undefined ? [{ ...missing, path: [] }] : issuesOf(part, item);
    issues.push(...found.map((issue) => ({ ...issue, path: [step, ...issue.path] })));
    if (issues.length >= MOST_ISSUES) return issues.slice(0, MOST_ISSUES);
  }
  if (issues.length > 0) return issues;
  return toZod(schema).safeParse(value, { reportInput: true }).error?.issues ?? [];
}

function* partsOf(schema: Schema, value: unknown): Iterable<[string | number, Schema, unknown]> {
  if (Array.isArray(value)) {
    const itemAt = (at: number): Schema | undefined =>
      "item" in schema ? schema.item : schema.kind === "tuple" ? schema.items[at] : undefined;
    for (const [at, item] of value.entries()) {
      const part = itemAt(at);
      if (part) yield [at, part, item];
    }
  } else if (schema.kind === "map" && isMap(value)) {
    for (const { key, optional, schema: part } of schema.entries) {
      const item = key in Object.prototype && !Object.hasOwn(value, key) ? undefined : value[key];
      if (item !== undefined || !optional) yield [key, part, item];
    }
  }
}

function make(schema: Schema): z.ZodType {
  switch (schema.kind) {
    case "any":
      return z.unknown();
    case "opaque":
      return schema.enforcer ? enforcedBy(schema.enforcer) : z.unknown();
    case "nil":
      return z.null();
    case "boolean":
      return z.boolean();
    case "symbol":
      return z.string();
    case "keyword":
      return schema.qualified
        ? z.string().regex(/^[^/]+\/./, 'expected a qualified keyword, such as "user/admin"')
        : z.string();
    case "uuid":
      return z.string().regex(UUID, "expected a UUID");
    case "inst":
      if (schema.byJsonSchema)
        return z.string().refine(IsDateTime, "expected a time such as 2026-03-14T09:26:53Z");
      return z.string().refine(isInstant, "expected an ISO 8601 time");
    case "string":
      return sized(
        z.string(),
        schema,
        "characters",
        (text) => (schema.byJsonSchema ? Array.from(text) : text).length,
      );
    case "pattern":
      return matching(schema.source);
    case "int":
    case "double":
    case "number":
      return numberOf(schema);
    case "enum":
      return enumOf(schema.values);
    case "or":
      return unionOf(schema.members);
    case "and":
      return z.unknown().superRefine((value, context) => {
        for (const member of schema.members) holdTo(member, value, context);
      });
    case "not": {
      // What is not enforced takes any value, and its negation must not refuse them all.
      if ([...partsWithin(schema.schema)].some(isUnenforced)) return z.unknown();
      const excluded = toZod(schema.schema);
      return z.unknown().refine((value) => !z.validate(excluded, value), "this value is excluded");
    }
    case "map":
      return mapOf(schema);
    case "map-of":
      return dictionaryOf(schema);
    case "vector":
    case "sequential":
      return listOf(schema.item, schema);
    case "set":
      return listOf(schema.item, schema).refine(hasNoRepeats, "expected a set, with no repeats");
    case "tuple":
      return z.tuple(schema.items.map(toZod) as [z.ZodType]);
    case "multi":
      return multiOf(schema);
    case "ref":
      return z.lazy(() => toZod(schema.resolve()));
  }
}

function isUnenforced(schema: Schema): boolean {
  return schema.kind === "opaque" && !schema.enforcer;
}

function enforcedBy(enforcer: Enforcer): z.ZodType {
  return z.unknown().superRefine((value, context) => {
    for (const fault of enforcer.faultsOf(value)) context.addIssue({ code: "custom", ...fault });
  });
}

export function isInstant(text: string): boolean {
  // JavaScript reads the 31st of February as a day in March.
  const isDay = text.length < 10 || IsDate(text.slice(0, 10));
  return INSTANT.test(text) && isDay && !Number.isNaN(timeOf(text));
}

/** An instant in milliseconds. One without an offset is in UTC, on every machine. */
export function timeOf(instant: string): number {
  return Date.parse(instant.replace(/T\d\d(?!:)/, "$&:00").replace(/T[\d:.]+$/, "$&Z"));
}

function matching(source: string): z.ZodType {
  const matches = matcherOf(source);
  return z.string().superRefine((text, context) => {
    const isFound = matches(text);
    if (isFound) return;
    const why = isFound === false ? "" : `, which gave no answer in ${PATTERN_MILLISECONDS} ms`;
    context.addIssue({ code: "custom", message: `expected to match /${source}/${why}` });
  });
}

function sized<T extends z.ZodType>(
  validator: T,
  { min = 0, max = Infinity }: Size,
  unit: string,
  sizeOf: (value: z.output<T>) => number,
): T {
  const floored =
    min > 0
      ? validator.refine((value) => sizeOf(value) >= min, `expected ${min} or more ${unit}`)
      : validator;
  return max < Infinity
    ? floored.refine((value) => sizeOf(value) <= max, `expected ${max} or fewer ${unit}`)
    : floored;
}

function numberOf({ kind, min, max }: NumberSchema): z.ZodType {
  let number: z.ZodNumber = kind === "int" ? z.int() : z.number();
  if (min) number = min.exclusive ? number.gt(min.value) : number.gte(min.value);
  if (max) number = max.exclusive ? number.lt(max.value) : number.lte(max.value);
  return number;
}

function enumOf(values: readonly Value[]): z.ZodType {
  const members = values.map(toJson);
  const scalars = members.filter((member) => member === null || typeof member !== "object");
  if (scalars.length > 0 && scalars.length === members.length) return z.literal(scalars);
  const expected = `expected one of ${members.map((member) => JSON.stringify(member)).join(", ")}`;
  return z.unknown().refine((value) => values.some((member) => isValue(member, value)), expected);
}

/** Whether this JSON spells the value. The items of a set may come in any order. */
export function isValue(value: Value, json: unknown): boolean {
  if (value.kind !== "set") return jsonEquals(toJson(value), json);
  return (
    Array.isArray(json) &&
    json.length === value.items.length &&
    value.items.every((item) => json.some((other) => isValue(item, other)))
  );
}

function unionOf(members: readonly Schema[]): z.ZodType {
  const [only, ...others] = members.filter(({ kind }) => kind !== "nil");
  // A plain union would not say what is wrong inside a value that is not nil.
  if (only && others.length === 0) return members.length > 1 ? toZod(only).nullable() : toZod(only);
  return z.union(members.map(toZod), FITS_NONE);
}

function mapOf({ entries, closed }: MapSchema): z.ZodType {
  // zod would skip `__proto__`, and would find a `constructor` on every object.
  if (entries.some(({ key }) => key in Object.prototype)) return mapByOwnKeys(entries, closed);
  const shape = Object.fromEntries(
    entries.map(({ key, optional, schema }) => {
      return [key, optional ? toZod(schema).optional() : toZod(schema)];
    }),
  );
  return closed ? z.strictObject(shape) : z.looseObject(shape);
}

function mapByOwnKeys(entries: MapSchema["entries"], closed: boolean): z.ZodType {
  return anyMap().superRefine((map, context) => {
    for (const { key, optional, schema } of entries) {
      if (Object.hasOwn(map, key) && map[key] !== undefined) holdTo(schema, map[key], context, key);
      else if (!optional) context.addIssue({ code: "custom", path: [key], message: "missing" });
    }
    const keys = Object.keys(map).filter((key) => !entries.some((entry) => entry.key === key));
    if (closed && keys.length > 0) context.addIssue({ code: "unrecognized_keys", keys });
  });
}

function dictionaryOf(schema: Schema & { kind: "map-of" }): z.ZodType {
  const keys = toZod(schema.key);
  const dictionary = anyMap().superRefine((map, context) => {
    for (const [key, value] of Object.entries(map)) {
      if (context.issues.length >= MOST_ISSUES) return;
      // JSON has only strings for keys, so the key 1 is spelt "1".
      if (!z.validate(keys, key) && !z.validate(keys, parsedOrSame(key))) {
        context.addIssue({ code: "custom", path: [key], message: "not a key of this map's type" });
      }
      holdTo(schema.value, value, context, key);
    }
  });
  return sized(dictionary, schema, "entries", (map) => Object.keys(map).length);
}

function parsedOrSame(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function listOf(item: Schema, size: Size): z.ZodArray {
  return sized(z.array(toZod(item)), size, "items", (items) => items.length);
}

function hasNoRepeats(items: unknown[]): boolean {
  return new Set(items.map((item) => JSON.stringify(item, withSortedKeys))).size === items.length;
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function multiOf({ key, branches, fallback }: MultiSchema): z.ZodType {
  const tags = branches.map(({ tag }) => JSON.stringify(toJson(tag))).join(", ");
  return anyMap().superRefine((map, context) => {
    const tag = Object.hasOwn(map, key) ? map[key] : null;
    const schema = branches.find((branch) => isValue(branch.tag, tag))?.schema ?? fallback;
    if (schema) holdTo(schema, map, context);
    else context.addIssue({ code: "custom", path: [key], message: `expected one of ${tags}` });
  });
}

function anyMap(): z.ZodType<Record<string, unknown>> {
  return z.custom<Record<string, unknown>>(isMap, "expected a map");
}

function isMap(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

function holdTo(schema: Schema, value: unknown, context: z.RefinementCtx, ...at: string[]): void {
  for (const { path, message } of issuesOf(schema, value)) {
    context.addIssue({ code: "custom", path: [...at, ...path], message });
  }
}
